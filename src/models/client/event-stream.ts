import { parseJson } from '../../base/values.js';
import type { Fields } from '../providers/protocol.js';

/** Reads server-sent events as they arrive, and passes each one on as the server wrote it. */
export class EventStream {
  /** The data of each event that holds a JSON object. */
  readonly events: Fields[] = [];
  /** Whether anything has been passed on, after which the call cannot be repeated. */
  hasBegun = false;
  private unfinished = '';

  constructor(private readonly onEvent: (text: string) => void) {}

  /** The event that reports a failure, if one came. */
  get error(): Fields | undefined {
    return this.events.find(({ type }) => type === 'error');
  }

  add(text: string): void {
    const whole = (this.unfinished + text).split(/\r?\n\r?\n/);
    this.unfinished = whole.pop()!;
    for (const event of whole) {
      const data = parseJson(
        [...event.matchAll(/(?:^|\n)data:([^\r\n]*)/g)].map(([, line]) => line).join('\n'),
      );
      if (typeof data === 'object' && data !== null) this.events.push(data as Fields);
      // A stream that opens with an error is held back, so that the call can be tried again.
      if (!this.hasBegun && this.error) continue;
      this.hasBegun = true;
      this.onEvent(`${event}\n\n`);
    }
  }
}
