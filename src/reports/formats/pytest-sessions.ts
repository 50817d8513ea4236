import { matchLine } from '../text';

/** What pytest prints about one failure, under a heading of underscores. */
export interface Section {
  readonly heading: string;
  readonly traceback: string[];
  readonly output: string[];
}

/** One run's console output, cut into its parts. */
export interface Session {
  /** Everything before the first banner: the header, and a mark or a line for each test. */
  readonly progress: string[];
  readonly sections: Section[];
  /** `--tb=line` prints its failures without headings. */
  readonly unheaded: string[];
  readonly summary: string[];
}

const BANNER = /^=+ (.+) =+$/;
const HEADING = /^_+ (.*[^_ ].*) _+$/;
const OUTPUT_HEADING = /^-+ (.+) -+$/;
const START = /=+ test session starts =+$/;
const END = /^(?:=+ )?(?:\d+ \w+|no tests ran).* in [\d.]+ ?s(?:econds)?(?: \([\d:]+\))?(?: =+)?$/;

export function splitSessions(lines: readonly string[]): Session[] {
  const sessions: Session[] = [];
  const begin = (): Session => {
    const session = { progress: [], sections: [], unheaded: [], summary: [] };
    sessions.push(session);
    return session;
  };
  let session = begin();
  let part = 'progress';
  let target: string[] | undefined = session.progress;
  let inOutput = false;
  // A test of pytest or of a plugin prints whole sessions of its own.
  let nested = 0;

  for (const line of lines) {
    const starts = line.includes(' test session starts ') && matchLine(START, line) !== null;
    const ends = matchLine(END, line) !== null;
    if (nested > 0 || (starts && inOutput)) {
      nested += Number(starts) - Number(ends);
      target?.push(line);
      continue;
    }
    if (starts || (ends && (!inOutput || line.startsWith('=')))) {
      session = begin();
      [part, target, inOutput] = ['progress', session.progress, false];
      continue;
    }
    const banner = matchLine(BANNER, line)?.[1];
    if (
      banner &&
      /^(?:X?FAILURES|ERRORS|X?PASSES|warnings summary.*|short test summary info)$/.test(banner)
    ) {
      [part, inOutput] = [banner, false];
      target =
        banner === 'FAILURES' ? session.unheaded : banner.startsWith('short') ? session.summary : undefined;
      continue;
    }
    const heading = part === 'FAILURES' || part === 'ERRORS' ? matchLine(HEADING, line)?.[1] : undefined;
    const output =
      part === 'progress' || target === session.summary ? undefined : matchLine(OUTPUT_HEADING, line)?.[1];
    if (heading) {
      const section = { heading, traceback: [], output: [] };
      session.sections.push(section);
      [target, inOutput] = [section.traceback, false];
    } else if (output?.startsWith('Captured ')) {
      inOutput = true;
      if (target && target !== session.unheaded) target = session.sections.at(-1)?.output;
    } else if (
      target !== session.progress &&
      (banner || output) &&
      /^(?:slowest|generated|JSON|coverage|tests coverage)/.test(banner ?? output ?? '')
    ) {
      [target, inOutput] = [undefined, false];
    } else {
      target?.push(line);
    }
  }
  return sessions;
}
