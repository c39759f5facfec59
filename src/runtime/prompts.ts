// Lets a model answer the page's `prompt()` after it has seen the question:
//
//   click(3)                  the page asks "New name?", and the prompt is cancelled (browser/dialogs.ts says why)
//   answer_prompt("Plans")    the answer is kept, and click(3) is done again, through every guard
//
// An answer that comes first is kept for the next prompt.
import type { Request } from 'playwright';
import { mapTargets, type PageAction } from '../actions/index.js';
import { hasCancelledPrompt, takeCancelledPrompt } from '../browser/dialogs.js';
import type { ResolvedTarget } from '../browser/driver-types.js';
import { mayChangeData } from '../browser/settle/network-activity.js';
import { textsOf } from '../browser/snapshot/content.js';
import type { Snapshot } from '../browser/snapshot-types.js';
import { followTarget } from './control-identity/stale-targets.js';
import type { ActionHandler, Interceptor, Runtime } from './interceptor.js';

const KEPT = 'Your answer is kept for the next text dialog: now do what opens it.';
const WROTE_AFTER_CANCEL =
  'The page went on without an answer and sent a request, so check what it did. Your answer is kept for its next text dialog.';

const isSameText = (a: Snapshot, b: Snapshot): boolean => textsOf(a).join('\n') === textsOf(b).join('\n');

export function promptsInterceptor(): Interceptor {
  let shown: Snapshot | undefined;
  /** The latest action, if it is safe to repeat in order to reopen a prompt, and the page on which it was chosen. */
  let latest: { action: PageAction; before: Snapshot } | undefined;
  let notices: string[] = [];
  /** Whether the page wrote to its server though its prompt was cancelled. A second try would then write twice. */
  let wroteAfterCancel = false;
  let isSettled = true;

  const perform = (action: PageAction, next: Runtime, isRepeatable: boolean): Promise<void> => {
    takeCancelledPrompt(next.page);
    [wroteAfterCancel, isSettled] = [false, false];
    latest = isRepeatable && shown ? { action, before: shown } : undefined;
    return next.perform(action);
  };
  const repeatable: ActionHandler = (action, next) => perform(action, next, true);
  const once: ActionHandler = (action, next) => perform(action, next, false);

  /** The action that opened the cancelled prompt, on the page as it is now. Nothing if its target has gone. */
  async function openingAction(next: Runtime): Promise<PageAction | undefined> {
    if (!takeCancelledPrompt(next.page) || !latest || wroteAfterCancel) return undefined;
    const { action, before } = latest;
    const now = await next.snapshot(before.scope);
    let isThere = true;
    const followed = await mapTargets(action, (target: ResolvedTarget) => {
      const found = followTarget(target, before, now);
      // What lies under a point may be another thing by now, as when a menu has closed.
      isThere &&=
        found !== undefined &&
        ('point' in found ? isSameText(before, now) : now.controls.includes(found.control));
      return found ?? target;
    });
    return isThere ? followed : undefined;
  }

  return {
    install(next) {
      const context = next.page.context();
      const onRequest = (request: Request): void => {
        wroteAfterCancel ||= !isSettled && hasCancelledPrompt(next.page) && mayChangeData(request);
      };
      context.on('request', onRequest);
      return Promise.resolve(() => context.off('request', onRequest));
    },
    settle: (next) => next.settle().finally(() => (isSettled = true)),
    snapshot: async (next, scope, details) => (shown = await next.snapshot(scope, details)),
    takeNotices: (next) => [...next.takeNotices(), ...notices.splice(0)],
    actions: {
      async answer_prompt(action, next) {
        await next.perform(action);
        const opening = await openingAction(next);
        if (opening) await once(opening, next);
        else notices = [wroteAfterCancel ? WROTE_AFTER_CANCEL : KEPT];
      },
      click: repeatable,
      double_click: repeatable,
      right_click: repeatable,
      // A key goes to whatever has the focus by then, and the rest change the page on their way.
      press: once,
      type: once,
      select: once,
      drag: once,
      drag_by: once,
      drag_path: once,
      hover: once,
      scroll: once,
      find: once,
      back: once,
      goto: once,
      wait: once,
    },
  };
}
