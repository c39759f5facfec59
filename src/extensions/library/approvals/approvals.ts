import { messageOf } from '../../../base/errors.js';
import { Stop } from '../agent-error.js';
import { untilAborted } from '../borrow.js';
import type { PendingCall } from '../call.js';
import type { Permissions, Risk } from '../types.js';

const WOULD: Record<Risk, string> = {
  pay: 'would pay',
  delete: 'would delete something',
  send: 'would send something',
  unclear: 'may not be reversible',
};
const LONGEST_ACTION = 300;

/** Puts the questions of one call, one at a time, and remembers a refusal. */
export class Approvals {
  /** How many questions have been put. */
  asked = 0;
  currentUrl = (): string => '';
  private refusal?: Stop;
  private open = 0;
  private latest: Promise<unknown> = Promise.resolve();
  /** What has been agreed to in the action under way. */
  private readonly granted = new Set<Risk>();

  constructor(
    private readonly call: PendingCall,
    private readonly permissions: Permissions,
  ) {}

  beginAction(): void {
    this.granted.clear();
  }

  /** Throws unless the action may be made. */
  async require(kind: Risk, action: string): Promise<void> {
    await this.permits(kind, action);
    this.throwIfRefused();
  }

  /** A yes to an action covers the dialog or request of its own kind that follows, and an "Are you sure?". */
  permits(kind: Risk, action: string): Promise<boolean> {
    this.open++;
    const answer = this.latest.then(async () => {
      if (this.refusal) return false;
      const isCovered = this.granted.has(kind) || (kind === 'unclear' && this.granted.size > 0);
      if (!isCovered && !this.permissions.allow?.includes(kind)) await this.ask(kind, action);
      if (!this.refusal) this.granted.add(kind);
      return !this.refusal;
    });
    return (this.latest = answer.finally(() => this.open--));
  }

  /**
   * Runs work that a question may hold up: a dialog stops its page for as long as a person thinks, which is no
   * fault of the page's. `resume` gives the result once the page is free again.
   */
  async patiently<T>(work: () => Promise<T>, resume: () => Promise<T> = work): Promise<T> {
    this.throwIfRefused();
    const [outcome] = await Promise.allSettled([work()]);
    const wasHeld = this.open > 0;
    await this.answered();
    this.throwIfRefused();
    if (wasHeld) return this.patiently(resume);
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  }

  async answered(): Promise<void> {
    while (this.open > 0) await this.latest;
  }

  throwIfRefused(): void {
    if (this.refusal) throw this.refusal;
  }

  private async ask(kind: Risk, described: string): Promise<void> {
    const { secrets, signal } = this.call;
    const { confirm } = this.permissions;
    const action = secrets.hide(described).slice(0, LONGEST_ACTION);
    const refuse = (why: (option: string) => string): void => {
      this.refusal = new Stop(
        'refused',
        (option) => `Refused to ${action}, which ${WOULD[kind]}: ${why(option)}.`,
        '--allow',
      );
    };
    if (!confirm)
      return refuse(
        (option) =>
          `there is nobody to ask; ${option === '--allow' ? `give --allow ${kind}` : `allow "${kind}"`} if that is wanted`,
      );
    this.asked++;
    try {
      const answer = Promise.resolve(confirm({ kind, action, url: secrets.hide(this.currentUrl()) }));
      if ((await untilAborted(answer, signal)) !== true) refuse(() => 'the answer was no');
    } catch (error) {
      this.refusal = new Stop(
        'error',
        `Did not ${action}, as asking failed: ${secrets.hide(messageOf(error))}`,
      );
    }
  }
}
