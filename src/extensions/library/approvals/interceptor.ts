// Puts approvals on a runtime. Before each action it reads the element that the action would reach, however the target
// was named, and asks if the label calls for that. It then holds the dialogs and writes that the action causes.
import type { PageAction } from '../../../actions/index.js';
import { contains, grow, type Point } from '../../../base/geometry.js';
import { truncate } from '../../../base/text.js';
import { ActionFailure, type ResolvedTarget } from '../../../browser/driver-types.js';
import type { TargetIntent } from '../../../browser/in-page/input/element-intent.js';
import { parseKeys } from '../../../browser/input/keys.js';
import { hasCancelledPrompt, setDialogPolicy } from '../../../browser/dialogs.js';
import { quote } from '../../../browser/notices.js';
import { isWebAddress } from '../../../browser/tabs.js';
import { type Interceptor, passOn, type Runtime } from '../../../runtime/interceptor.js';
import { SECRET_PLACEHOLDER } from '../../../runtime/privacy/secrets.js';
import type { PendingCall } from '../call.js';
import { captchaStop } from '../captcha.js';
import type { Risk } from '../types.js';
import type { Approvals, StartedAction } from './approvals.js';
import {
  riskOfChoice,
  riskOfClick,
  riskOfDialog,
  riskOfKeys,
  type WriteKind,
  writeKindOfClick,
  writeKindOfKeys,
} from './labels.js';
import { RequestHolder } from './request-holder.js';
import { riskOfAddress } from './requests.js';

/** How far a touch screen moves a tap that missed, to reach a control. */
const SNAP_PIXELS = 30;
const LONGEST_NAME = 80;
const LONGEST_BIN_LABEL = 40;
const CLOCK = /\d+(:\d\d)+|\d+ ?(s|secs?|seconds?)\b/g;

/** A target, or what lies at some distance from it. */
interface Place {
  target: ResolvedTarget | 'focus';
  offset?: Point;
}

/** An element that an action reaches, and how to judge it. */
interface ElementCheck extends Place {
  /** The words before the element's name in a question, such as "click". */
  doing: string;
  risk: (element: TargetIntent) => Risk | undefined;
  writeKind: (element: TargetIntent) => WriteKind;
}

/** An address is judged before it is opened: while a service worker wakes, the browser sends a GET that nothing holds. */
function riskOfOpening(address: string | undefined, { page }: Runtime): Risk | undefined {
  const url = address && !address.startsWith('#') ? URL.parse(address, page.url())?.href : undefined;
  return url && isWebAddress(url) ? riskOfAddress(url) : undefined;
}

export function approvalsInterceptor(
  approvals: Approvals,
  { secrets, trace, signal }: PendingCall,
): Interceptor {
  let holder: RequestHolder;
  /** The action whose prompt was cancelled and now has an answer. If it sent nothing, its approval covers the repeat. */
  let interrupted: StartedAction | undefined;

  const quoted = (text: string): string => `"${truncate(secrets.hide(text), LONGEST_NAME)}"`;
  const nameOf = ({ role, labels, marks }: TargetIntent): string =>
    `${role || 'element'} ${quoted(labels[0] ?? marks[0] ?? '')}`;
  /** A table has a Delete in every row, and a person must know which is meant. */
  const nameWithRow = (element: TargetIntent): string =>
    nameOf(element) +
    (element.row && element.row !== element.labels[0] ? ` in the row ${quoted(element.row)}` : '');

  /** A name that stands for nothing would reach the page as it is. */
  function reveal(text: string): string {
    const unknown = [...text.matchAll(SECRET_PLACEHOLDER)].find(
      ([, name]) => !Object.hasOwn(secrets.values, name!),
    );
    if (unknown) throw new ActionFailure(`You were not given ${unknown[0]} to use.`);
    return secrets.reveal(text);
  }

  /** Asks about the element if its label calls for that, and returns it. */
  async function approve(next: Runtime, check: ElementCheck, granted: Set<Risk>): Promise<TargetIntent> {
    const { target, offset } = check;
    const element = await next.intentOf(target, offset);
    if (element.isInCaptcha) throw captchaStop();
    trace.target ??= element.role || element.labels[0] ? next.redact(nameOf(element)) : undefined;
    const [risk, { asked }] = [check.risk(element), approvals];
    if (risk) await approvals.permits(next, risk, `${check.doing} ${nameWithRow(element)}`, granted);
    await approvals.waitForAnswers();
    const identity = (each: TargetIntent): string => nameWithRow(each).replace(CLOCK, '');
    if (approvals.asked > asked && identity(await next.intentOf(target, offset)) !== identity(element))
      throw new ActionFailure('The page changed while the user was being asked, so nothing was done.');
    if (!offset && target !== 'focus' && 'point' in target && element.hasTouchAdjustment)
      for (const control of next.lastSnapshot?.controls ?? [])
        if (contains(grow(control.box, SNAP_PIXELS), target.point))
          await approve(next, { ...check, target: { control } }, granted);
    return element;
  }

  async function run(
    next: Runtime,
    action: PageAction,
    description: string,
    writeKind: WriteKind,
    granted = new Set<Risk>(),
  ): Promise<void> {
    await approvals.waitForAnswers();
    signal.throwIfAborted();
    approvals.startAction({ description, writeKind, granted });
    await approvals.outlastQuestions(
      () => next.perform(action),
      () => next.settle(),
    );
  }

  /** The first check is of the element that the action is on. */
  async function checkAndRun(
    next: Runtime,
    action: PageAction,
    first: ElementCheck,
    ...others: ElementCheck[]
  ): Promise<void> {
    await approvals.waitForAnswers();
    const isSecondTry =
      interrupted !== undefined &&
      interrupted === approvals.lastAction &&
      !interrupted.hasWritten &&
      interrupted.description === `${first.doing} ${nameWithRow(await next.intentOf(first.target))}`;
    const granted = new Set(isSecondTry ? interrupted!.granted : []);
    const element = await approve(next, first, granted);
    for (const check of others) await approve(next, check, granted);
    await run(next, action, `${first.doing} ${nameWithRow(element)}`, first.writeKind(element), granted);
  }

  const click = (action: PageAction & { target: ResolvedTarget }, next: Runtime): Promise<void> =>
    checkAndRun(next, action, {
      target: action.target,
      doing: action.verb === 'right_click' ? 'right-click' : 'click',
      risk: (element) => riskOfClick(element) ?? riskOfOpening(element.href, next),
      writeKind: writeKindOfClick,
    });

  async function drag(action: PageAction, next: Runtime, from: ResolvedTarget, last: Place): Promise<void> {
    const end = await next.intentOf(last.target, last.offset);
    // A drag that stays on its control is a click.
    const riskOfStart = (start: TargetIntent): Risk | undefined =>
      start.role === 'slider' || nameOf(start) === nameOf(end) ? riskOfClick(start) : undefined;
    const riskOfDrop = (bin: TargetIntent): Risk | undefined => {
      const labels = bin.labels.filter((label) => label.length < LONGEST_BIN_LABEL);
      return riskOfClick({ ...bin, role: 'button', labels }) === 'delete' ? 'delete' : undefined;
    };
    const writeKind = (): WriteKind => 'unclear';
    await checkAndRun(
      next,
      action,
      { target: from, doing: 'drag', risk: riskOfStart, writeKind },
      { ...last, doing: 'drop something on', risk: riskOfDrop, writeKind },
    );
  }

  const actions: Interceptor['actions'] = {
    click,
    double_click: click,
    // A page may take any button for a click.
    right_click: click,
    // This only keeps the answer. The action that opens the prompt is judged, and so is the prompt.
    async answer_prompt(action, next) {
      reveal(action.text);
      if (hasCancelledPrompt(next.page)) interrupted = approvals.lastAction;
      await next.perform(action);
    },
    select: (action, next) =>
      checkAndRun(next, action, {
        target: action.target,
        doing: `choose "${action.option}" in`,
        risk: (list) => riskOfChoice(list, reveal(action.option)),
        writeKind: writeKindOfClick,
      }),
    async type(action, next) {
      const { target, text } = action;
      const endsInEnter = /[\r\n]$/.test(reveal(text));
      // What Enter would do in a field's wrapper is known only once the field has the focus.
      if (endsInEnter && text !== text.trimEnd() && !(await next.intentOf(target)).isEditable) {
        await actions.type({ ...action, text: text.trimEnd() }, next);
        return actions.press({ verb: 'press', key: 'Enter' }, next);
      }
      await checkAndRun(next, action, {
        target,
        doing: endsInEnter ? 'press Enter in' : 'type into',
        // Typing clicks its target first, and chooses in a drop-down.
        risk: (field) =>
          field.options
            ? riskOfChoice(field, reveal(text))
            : (riskOfClick(field) ?? (endsInEnter ? riskOfKeys(field, ['Enter']) : undefined)),
        writeKind: (field) =>
          field.isEditable ? writeKindOfKeys(field, [endsInEnter ? 'Enter' : 'a']) : writeKindOfClick(field),
      });
    },
    async press(action, next) {
      // Each key may move the focus for the next, so they are judged one at a time.
      for (const chord of parseKeys(action.key, action.times)) {
        const key = chord.join('+').replace(/(^|\+) $/, '$1Space');
        await checkAndRun(
          next,
          { verb: 'press', key },
          {
            target: 'focus',
            doing: `press ${key.replace('ControlOrMeta', 'Control')} on`,
            risk: (focus) => riskOfKeys(focus, chord),
            writeKind: (focus) => writeKindOfKeys(focus, chord),
          },
        );
      }
    },
    drag: (action, next) => drag(action, next, action.from, { target: action.to }),
    drag_by: (action, next) =>
      drag(action, next, action.target, { target: action.target, offset: { x: action.dx, y: action.dy } }),
    drag_path: (action, next) => drag(action, next, action.path[0]!, { target: action.path.at(-1)! }),
    async goto(action, next) {
      const risk = riskOfOpening(reveal(action.url), next);
      const [description, granted] = [`open ${action.url}`, new Set<Risk>()];
      if (risk) await approvals.permits(next, risk, description, granted);
      await run(next, action, description, 'unclear', granted);
    },
    back: (action, next) => run(next, action, 'go back', 'unclear'),
    // These commit to nothing, so a page that answers them with a POST is loading more.
    hover: (action, next) => run(next, action, 'hover', 'everyday'),
    scroll: (action, next) => run(next, action, 'scroll', 'everyday'),
    find: (action, next) => run(next, action, 'scroll', 'everyday'),
    // What the page does meanwhile belongs to an earlier action, or to none.
    wait: passOn,
  };

  return {
    actions,
    async install(next) {
      holder = new RequestHolder((request, origin) => approvals.permitsRequest(next, request, origin));
      await holder.watch(next.page);
      const stopJudging = setDialogPolicy(next.page, async (dialog) => {
        const risk = riskOfDialog(dialog.type(), dialog.message());
        return !risk || approvals.permits(next, risk, `answer OK to ${quote(dialog.message())}`);
      });
      return async () => {
        approvals.endAction();
        await holder.close();
        await approvals.waitForAnswers().catch(() => {});
        stopJudging();
      };
    },
    async snapshot(next, scope, details) {
      const snapshot = await approvals.outlastQuestions(() => next.snapshot(scope, details));
      // Every action follows a snapshot, so new tabs and frames are covered before anything is done in them.
      await holder.watch(next.page);
      return snapshot;
    },
    async settle(next) {
      await approvals.outlastQuestions(async () => {
        await next.settle();
        // The page could not wait for the reply to a message that was still held.
        if (await holder.drain()) await next.settle();
      });
      approvals.endAction();
    },
  };
}
