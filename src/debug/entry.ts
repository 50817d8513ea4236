import type { Row } from '../model/task';
import { type Message, objectOf, objectsOf } from './protocol';

/** Stops at the first line of one test, once, for a user who has set no breakpoint. */
export class EntryStop {
  private state: 'wanted' | 'set' | 'stepping' | 'over' = 'wanted';

  /** `ask` sends the debugger a request whose answer no one needs. */
  constructor(
    private readonly functionName: string,
    private readonly ask: (command: string, args: Row) => void,
  ) {}

  /** Takes each request just before the debugger does. */
  noteRequest({ command, arguments: args }: Message): void {
    if (this.state !== 'wanted') return;
    if (objectsOf(objectOf(args).breakpoints).length > 0) this.state = 'over';
    else if (command === 'configurationDone') {
      this.ask('setFunctionBreakpoints', { breakpoints: [{ name: this.functionName }] });
      this.state = 'set';
    }
  }

  /** The message as the user is to see it, if at all. */
  rewrite(message: Message): Message | undefined {
    if (message.event === 'continued' && this.state === 'stepping') return undefined;
    if (message.event !== 'stopped') return message;
    const body = objectOf(message.body);
    if (this.state === 'set' && body.reason === 'function breakpoint') {
      // That stop is on the `def` or its decorator, and would come again with each parameter.
      this.ask('setFunctionBreakpoints', { breakpoints: [] });
      this.ask('next', { threadId: body.threadId });
      this.state = 'stepping';
      return undefined;
    }
    if (this.state !== 'stepping') return message;
    this.state = 'over';
    return body.reason === 'step' ? { ...message, body: { ...body, reason: 'entry' } } : message;
  }
}
