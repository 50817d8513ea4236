// SWE-agent's windowed viewer, whose commands act on the file that is open.
import type { Edit, Read, Sighting } from '../../model/activity';
import { integer, text } from '../log';
import { locate } from '../place';
import { numberedReads, shownLines } from '../shown';
import { failure, pathIn, type Tool, type Use } from './tool';

const HEADER = /^\[File: (.+?) \(\d+ lines total\)\]/m;
const REFUSED =
  /^\s*(Your proposed edit|Your edit was not applied|No file open|Usage:|Error|Found \d+ occurrences|The text .* was not found)/i;

function windowIn({ result, place }: Use): { path: string; reads: Read[] } | undefined {
  const name = HEADER.exec(result.output)?.[1];
  if (name === undefined) return undefined;
  const path = locate(place, name);
  return { path, reads: numberedReads(path, shownLines(result.output), /^(\d+):(.*)$/s) };
}

export const scroll: Tool = (use) => {
  const shown = windowIn(use);
  return shown ? { reads: shown.reads } : failure(use);
};

export const create: Tool = (use) => {
  const path = pathIn(use);
  if (path === undefined) return undefined;
  const isMade = windowIn(use) && !REFUSED.test(use.result.output);
  return isMade ? { edits: [{ path, kind: 'write', content: '' }] } : failure(use, [path]);
};

export const editWindow: Tool = (use) => {
  const { input, result } = use;
  const shown = windowIn(use);
  const path = shown?.path ?? pathIn(use);
  // A refusal shows the edit as it would have looked, which is not the file.
  if (!shown || REFUSED.test(result.output)) return { failed: true, failedEdits: path ? [path] : [] };
  const [before, start, end] = [text(input.before), integer(input.start), integer(input.end)];
  const replacement = {
    after: text(input.after) ?? '',
    ...(before && { before }),
    ...(start && { start, end }),
  };
  const edit: Edit = { path: shown.path, kind: 'change', replacements: [replacement] };
  return { edits: [edit], reads: shown.reads };
};

export const searchWindow: Tool = ({ result, place }) => {
  const lines = shownLines(result.output);
  const file = /^Found \d+ matches for ".*" in (.+):$/.exec(lines[0] ?? '')?.[1] ?? '';
  const seen = lines.slice(1).flatMap((each): Sighting[] => {
    const [, line, text] = /^Line (\d+):(.*)$/s.exec(each) ?? [];
    if (line) return [{ path: locate(place, file), line: Number(line), text }];
    const name = /^(\S+)( \(\d+ matches\))?$/.exec(each)?.[1];
    return name ? [{ path: locate(place, name) }] : [];
  });
  const missing = /^(?:Directory|Error: File name|File) (\S+) (?:not found|does not exist)/.exec(
    lines[0] ?? '',
  )?.[1];
  return {
    seen,
    purpose: 'search',
    ...(missing && { failed: true, missingPaths: [locate(place, missing)] }),
  };
};
