// Decides what needs a yes, and asks for it. Three things can raise a question: a control's label before the action,
// a dialog that the action opens, and a write that the action causes. One yes covers all three for that action.
import type { Page } from 'playwright';
import { messageOf } from '../../../base/errors.js';
import { whileAskingUser } from '../../../browser/dialogs.js';
import type { Runtime } from '../../../runtime/interceptor.js';
import { CallStopped } from '../agent-error.js';
import { untilAborted } from '../page-lock.js';
import type { Permissions, Risk } from '../types.js';
import type { WriteKind } from './labels.js';
import { LATENCY_MS, type RequestOrigin } from './request-holder.js';
import { contradictsLabel, judgeRequest, methodOf, type OutgoingRequest, signatureOf } from './requests.js';

const WOULD: Record<Risk, string> = {
  pay: 'would pay',
  delete: 'would delete something',
  send: 'would send something',
  unclear: 'may not be reversible',
};
const LONGEST_DESCRIPTION = 300;
/** After this long, a loop that an action started counts as the page's own. */
const LONGEST_CONSEQUENCE_MS = 30_000;

/** The kinds of write that each page has been seen to make by itself, in this call or an earlier one. */
const backgroundWrites = new WeakMap<Page, Set<string>>();

/** An action that has been started. Times are on the clock of `performance.now()`. */
export interface StartedAction {
  /** Such as `click button "Save"`. */
  description: string;
  writeKind: WriteKind;
  granted: Set<Risk>;
  hasWritten?: boolean;
  startedAt: number;
  /** When the page had settled after it. */
  endedAt: number;
}

export class Approvals {
  /** How many questions have been put. */
  asked = 0;
  private readonly actions: StartedAction[] = [];
  private refusal?: CallStopped;
  private openQuestions = 0;
  private lastAnswer: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly signal: AbortSignal,
    private readonly permissions: Permissions,
  ) {}

  startAction(action: Pick<StartedAction, 'description' | 'writeKind' | 'granted'>): void {
    this.endAction();
    this.actions.push({ ...action, startedAt: performance.now(), endedAt: Infinity });
  }

  endAction(): void {
    const action = this.actions.at(-1);
    if (action?.endedAt === Infinity) action.endedAt = performance.now();
  }

  get lastAction(): StartedAction | undefined {
    return this.actions.at(-1);
  }

  /** Whether a write may be sent. */
  async permitsRequest(runtime: Runtime, request: OutgoingRequest, origin: RequestOrigin): Promise<boolean> {
    const action = this.causeOf(runtime.page, request, origin);
    const judged = action ? judgeRequest(request) : 'harmless';
    if (!action || judged === 'harmless') return true;
    action.hasWritten = true;
    const { writeKind, description, granted } = action;
    const isEveryday =
      writeKind === 'everyday' || (writeKind === 'update' && /^(PUT|PATCH)$/.test(methodOf(request)));
    if (!judged && isEveryday && !contradictsLabel(request)) return true;

    const { host, pathname } = new URL(request.url);
    const where = host === URL.parse(request.pageUrl)?.host ? pathname : host + pathname;
    // A price only names the kind, so it needs no second yes if the action already has one.
    const kind = judged ?? (writeKind === 'pay' && granted.size === 0 ? 'pay' : 'unclear');
    return this.permits(runtime, kind, `${description} (${request.method} ${where})`, granted);
  }

  /** A yes covers whatever else of its own kind, or of no clear kind, the same action leads to. */
  permits(
    runtime: Runtime,
    kind: Risk,
    description: string,
    granted = this.actions.at(-1)?.granted ?? new Set(),
  ): Promise<boolean> {
    this.openQuestions++;
    const answer = this.lastAnswer.then(async () => {
      if (this.refusal) return false;
      const isCovered = granted.has(kind) || (kind === 'unclear' && granted.size > 0);
      if (!isCovered && !this.permissions.allow?.includes(kind)) await this.ask(runtime, kind, description);
      if (!this.refusal) granted.add(kind);
      return !this.refusal;
    });
    return (this.lastAnswer = answer.finally(() => this.openQuestions--));
  }

  /**
   * Runs work that a question may hold up. A dialog or a held request stops its page for as long as a person thinks,
   * so a time-out meanwhile is no failure. `resume` gives the result once the page is free again.
   */
  async outlastQuestions<T>(work: () => Promise<T>, resume: () => Promise<T> = work): Promise<T> {
    await this.waitForAnswers();
    const { asked } = this;
    const [outcome] = await Promise.allSettled([work()]);
    const wasHeld = this.openQuestions > 0 || (this.asked > asked && outcome.status === 'fulfilled');
    await this.waitForAnswers();
    if (wasHeld) return this.outlastQuestions(resume);
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  }

  /** Throws if any answer so far was no. */
  async waitForAnswers(): Promise<void> {
    while (this.openQuestions > 0) await this.lastAnswer;
    if (this.refusal) throw this.refusal;
  }

  /**
   * The action that caused a write, or nothing if the page made it by itself. Work that cannot be traced to an input
   * is the action's if it began while the action ran, unless it is a new page loading or has been seen at idle times.
   */
  private causeOf(page: Page, request: OutgoingRequest, origin: RequestOrigin): StartedAction | undefined {
    const action = this.actions.findLast(({ startedAt }) => startedAt <= origin.at);
    const isRecent = performance.now() - origin.at < LONGEST_CONSEQUENCE_MS;
    if (action && isRecent && origin.isInput) return action;
    const known = backgroundWrites.get(page) ?? new Set();
    const signature = signatureOf(request);
    if (action && isRecent && origin.at < action.endedAt + LATENCY_MS)
      return origin.documentAt < action.startedAt && !known.has(signature) ? action : undefined;
    backgroundWrites.set(page, known.add(signature));
    return undefined;
  }

  private async ask(runtime: Runtime, kind: Risk, description: string): Promise<void> {
    const { page } = runtime;
    const { confirm } = this.permissions;
    const action = runtime.redact(description).slice(0, LONGEST_DESCRIPTION);
    const refused = `Refused to ${action}, which ${WOULD[kind]}`;
    if (!confirm) {
      const allow = (option: string): string =>
        option === '--allow' ? `give --allow ${kind}` : `allow "${kind}"`;
      this.refusal = new CallStopped(
        'refused',
        (option) => `${refused}: there is nobody to ask; ${allow(option)} if that is wanted.`,
        '--allow',
      );
      return;
    }
    this.asked++;
    try {
      const answer = Promise.resolve(confirm({ kind, action, url: runtime.redact(page.url()) }));
      if ((await whileAskingUser(page, untilAborted(answer, this.signal))) !== true)
        this.refusal = new CallStopped('refused', `${refused}: the answer was no.`);
    } catch (error) {
      this.refusal = new CallStopped(
        'error',
        `Did not ${action}, as asking failed: ${runtime.redact(messageOf(error))}`,
      );
    }
  }
}
