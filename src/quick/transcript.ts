import { plainLines } from '../reports/text';

/** Of a longer output only the two ends are kept, which is where the results are. */
const END_CHARS = 16_000_000;
const LINE_CHARS = 100_000;

/** A command's output as it arrives: line by line for a runner's reader, and whole for the reports. */
export class Transcript {
  private head = '';
  private tail = '';
  private unfinished = '';

  constructor(private readonly onLine: (line: string) => void = () => undefined) {}

  write(text: string): void {
    if (this.head.length < END_CHARS) this.head += text;
    else this.tail += text;
    if (this.tail.length > 2 * END_CHARS) this.tail = `\n…\n${this.tail.slice(-END_CHARS)}`;

    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) {
      for (const line of plainLines(this.unfinished + text.slice(0, end)).slice(0, -1)) this.onLine(line);
      this.unfinished = '';
    }
    if (this.unfinished.length < LINE_CHARS) this.unfinished += text.slice(end);
  }

  end(): string {
    if (this.unfinished !== '') this.write('\n');
    return this.head + this.tail;
  }
}
