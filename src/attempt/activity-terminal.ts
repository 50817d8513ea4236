import { randomBytes } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { CommandEvent } from './activity-events';
import { KeptOutput } from './activity-output';

const MARK_END = '\x07';
const LONGEST_MARK = 256 * 1024;
/** The last status or the folder, and then what `history 1` prints. */
const MARK = /^(start|prompt);(.*)\n(?: *(\d+)[ *] ([^]*)\n)?$/;
/** What a pager or an editor draws on a screen of its own, and messages to the terminal, such as its title. */
// eslint-disable-next-line no-control-regex -- They are escape sequences.
const NOT_OUTPUT = /\x1b\[\?1049h[^]*?(?:\x1b\[\?1049l|$)|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

/**
 * Finds the commands in what a terminal prints, by the marks of shell-profile.sh. It only listens: the marks are
 * escape sequences that a terminal ignores.
 */
export class TerminalCommands {
  /** Output that happens to hold marks, such as a saved session, does not have this one's. */
  private readonly nonce = randomBytes(8).toString('hex');
  private readonly opening = `\x1b]7633;${this.nonce};`;
  private unread = '';
  private historyNumber?: string;
  private running?: { readonly command: string; readonly cwd: string; readonly output: KeptOutput };

  /** Makes the shell write marks. */
  readonly env = { BENCHSIDE_MARKS: this.nonce };

  constructor(private readonly onCommand: (event: CommandEvent) => void) {}

  add(text: string): void {
    const { opening } = this;
    this.unread += text;
    for (let start; (start = this.unread.indexOf(opening)) >= 0;) {
      this.takeOutput(start);
      const end = this.unread.indexOf(MARK_END);
      if (end < 0 && this.unread.length < LONGEST_MARK) return;
      if (end >= 0) this.follow(this.unread.slice(opening.length, end));
      this.unread = end < 0 ? '' : this.unread.slice(end + 1);
    }
    const last = this.unread.lastIndexOf('\x1b');
    this.takeOutput(last >= 0 && opening.startsWith(this.unread.slice(last)) ? last : this.unread.length);
  }

  private takeOutput(length: number): void {
    this.running?.output.add(Buffer.from(this.unread.slice(0, length)));
    this.unread = this.unread.slice(length);
  }

  private follow(mark: string): void {
    const [, kind, detail = '', number, command] = MARK.exec(mark.replaceAll('\r', '')) ?? [];
    // Commands that are pasted together have no prompt between them, and so no status.
    this.finish(kind === 'prompt' ? Number(detail) : undefined);
    // A command that was kept out of the history leaves the one before it as the last.
    if (kind === 'start' && command && number !== this.historyNumber)
      this.running = { command, cwd: detail, output: new KeptOutput() };
    this.historyNumber = number;
  }

  private finish(exitCode: number | undefined): void {
    if (!this.running) return;
    const { command, cwd, output } = this.running;
    this.running = undefined;
    const text = stripVTControlCharacters(output.text.replace(NOT_OUTPUT, ''));
    this.onCommand({ kind: 'command', command, cwd, exitCode, output: text.replaceAll('\r\n', '\n') });
  }
}
