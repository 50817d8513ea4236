import type { Format } from '../log';
import { atif } from './atif';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { geminiCli } from './gemini-cli';
import { miniSweAgent } from './mini-swe-agent';
import { openHands } from './openhands';
import { sweAgent } from './swe-agent';

export const FORMATS: readonly Format[] = [
  atif,
  sweAgent,
  miniSweAgent,
  openHands,
  claudeCode,
  codex,
  geminiCli,
];
