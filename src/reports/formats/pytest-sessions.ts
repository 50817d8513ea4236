import type { Running } from '../report';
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

const START = /= test session starts =+$/;
const END = /^(?:=+ )?(?:\d+ \w|no tests ran).* in [\d.]+ ?s(?:econds)?(?: \([\d:]+\))?(?: =+)?$/;
const BANNER = /^=+ (X?FAILURES|ERRORS|X?PASSES|warnings summary.*|short test summary info) =+$/;
const APPENDIX = /^[-=]+ (?:slowest .*durations|generated \w+ file|JSON report|coverage:|tests coverage)/;
const HEADING = /^_+ (?!_ _ )(.+) _+$/;
const CAPTURED = /^-+ Captured .+ -+$/;
const PROGRESS = /^([^\s:]+\.py)(?:(::[^\s[]+(?:\[.*?\])?)(?: <- \S+)?)?(?: (.*))?$/;
const FINISHED = /^(?:PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b/;

export function isSessionEnd(line: string): boolean {
  return matchLine(END, line) !== null;
}

/** For lines in which no session ends. Without `-v`, pytest names only the file. */
export function runningInPytest(lines: readonly string[]): Running | undefined {
  const start = lines.findLastIndex((line) => matchLine(START, line));
  if (start < 0) return undefined;
  const progress = lines.slice(start);
  // A banner follows the last test, even where a plugin has replaced the closing line.
  if (progress.some((line) => matchLine(BANNER, line))) return undefined;
  // Several workers run several tests at once.
  if (progress.some((line) => line.startsWith('[gw'))) return {};
  const last = progress.findLast((line) => matchLine(PROGRESS, line));
  const [, file, name, rest = ''] = matchLine(PROGRESS, last) ?? [];
  return name === undefined || FINISHED.test(rest) ? { file } : { file, test: `${file}${name}` };
}

export function splitSessions(lines: readonly string[]): Session[] {
  let reader = new SessionReader();
  const sessions = [reader.session];
  // A test of pytest or of a plugin prints whole sessions of its own.
  let nested = 0;
  for (const line of lines) {
    const starts = matchLine(START, line) !== null;
    const ends = isSessionEnd(line);
    if (nested > 0 || (starts && reader.inOutput)) {
      nested += Number(starts) - Number(ends);
      reader.keep(line);
    } else if (starts || (ends && (line.startsWith('=') || !reader.inOutput))) {
      reader = new SessionReader();
      sessions.push(reader.session);
    } else {
      reader.read(line);
    }
  }
  return sessions;
}

class SessionReader {
  readonly session: Session = { progress: [], sections: [], unheaded: [], summary: [] };
  /** Within what a test printed. */
  inOutput = false;
  private banner?: string;
  private section?: Section;
  /** Absent within the parts that explain no failure. */
  private target?: string[] = this.session.progress;

  read(line: string): void {
    const banner = matchLine(BANNER, line)?.[1];
    const explainsFailures = this.banner === 'FAILURES' || this.banner === 'ERRORS';
    const heading = explainsFailures ? matchLine(HEADING, line)?.[1] : undefined;
    if (banner !== undefined) {
      this.enter(banner);
    } else if (this.banner !== undefined && APPENDIX.test(line)) {
      this.enter('appendix');
    } else if (heading !== undefined) {
      this.section = { heading, traceback: [], output: [] };
      this.session.sections.push(this.section);
      this.target = this.section.traceback;
      this.inOutput = false;
    } else if (this.banner !== undefined && matchLine(CAPTURED, line)) {
      this.target = this.section?.output ?? this.target;
      this.inOutput = true;
    } else {
      this.keep(line);
    }
  }

  keep(line: string): void {
    this.target?.push(line);
  }

  private enter(banner: string): void {
    const { unheaded, summary } = this.session;
    this.banner = banner;
    this.section = undefined;
    this.inOutput = false;
    this.target = banner === 'FAILURES' ? unheaded : banner.startsWith('short') ? summary : undefined;
  }
}
