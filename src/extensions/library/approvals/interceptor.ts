import { ActionFailure, type ResolvedTarget } from '../../../browser/driver-types.js';
import type { Surroundings } from '../../../browser/in-page/input/element-intent.js';
import { parseKeys } from '../../../browser/input/keys.js';
import type { Control } from '../../../browser/snapshot-types.js';
import { contains, grow } from '../../../base/geometry.js';
import { PLACEHOLDER } from '../../../runtime/privacy/secrets.js';
import type { PendingCall } from '../call.js';
import { type ActionHandler, type Interceptor, passOn, type Runtime } from '../../../runtime/interceptor.js';
import { judgeDialogs } from '../../../browser/interruptions.js';
import { holdRequests } from './requests.js';
import type { Page } from 'playwright';
import type { Risk } from '../types.js';
import type { Approvals } from './approvals.js';
import { captchaStop } from '../captcha.js';
import { riskOfAddress, riskOfChoice, riskOfClick, riskOfDialog, riskOfKeys } from './risks.js';

/** How far a touch screen moves a tap that missed, to reach a control. */
const SNAP_PIXELS = 30;
const LONGEST_NAME = 80;
const CLOCK = /\d+(:\d\d)+|\d+ ?(s|secs?|seconds?)\b/g;

type Judge = (purpose: Surroundings) => Risk | undefined;

/** A driver that asks before an action that would pay, delete or send, however its target was named. */
export function approvalsInterceptor(
  approvals: Approvals,
  { secrets, trace, signal }: PendingCall,
): Interceptor {
  let driver: Runtime;
  const held = new Map<Page, () => Promise<void>>();
  let controls: Control[] = [];

  function quoted(text: string): string {
    const hidden = secrets.hide(text);
    return `"${hidden.length > LONGEST_NAME ? `${hidden.slice(0, LONGEST_NAME)}…` : hidden}"`;
  }
  const nameOf = ({ role, labels, marks }: Surroundings): string =>
    `${role || 'element'} ${quoted(labels[0] ?? marks[0] ?? '')}`;
  /** A table has a Delete in every row, and a person must know which is meant. */
  const inFull = (purpose: Surroundings): string =>
    nameOf(purpose) +
    (purpose.row && purpose.row !== purpose.labels[0] ? ` in the row ${quoted(purpose.row)}` : '');
  const isSame = (one: Surroundings, other: Surroundings): boolean =>
    inFull(one).replace(CLOCK, '') === inFull(other).replace(CLOCK, '');

  async function vet(spot: ResolvedTarget | 'focus', verb: string, judge: Judge): Promise<void> {
    const purpose = await driver.purposeOf(spot);
    if (purpose.isInCaptcha) throw captchaStop();
    trace.target ??= purpose.role || purpose.labels[0] ? nameOf(purpose) : undefined;
    const [kind, asked] = [judge(purpose), approvals.asked];
    if (kind) await approvals.require(kind, `${verb} ${inFull(purpose)}`);
    if (approvals.asked > asked && !isSame(await driver.purposeOf(spot), purpose))
      throw new ActionFailure('The page changed while the user was being asked, so nothing was done.');
    if (spot !== 'focus' && 'point' in spot && purpose.mayDrift)
      for (const control of controls.filter(({ box }) => contains(grow(box, SNAP_PIXELS), spot.point)))
        await vet({ control }, verb, judge);
  }

  /** A name that stands for nothing would reach the page as it is. */
  function revealed(text: string): string {
    const unknown = [...text.matchAll(PLACEHOLDER)].find(([, name]) => !Object.hasOwn(secrets.values, name!));
    if (unknown) throw new ActionFailure(`You were not given ${unknown[0]} to use.`);
    return secrets.reveal(text);
  }

  async function act(check: () => Promise<unknown> | undefined, action: () => Promise<void>): Promise<void> {
    await approvals.answered();
    approvals.beginAction();
    await check();
    signal.throwIfAborted();
    await approvals.patiently(action, () => driver.settle());
  }

  const click: ActionHandler<{ verb: 'click' | 'double_click'; target: ResolvedTarget }> = (action) =>
    act(
      () => vet(action.target, 'click', riskOfClick),
      () => driver.perform(action),
    );

  const actions: Interceptor['actions'] = {
    click,
    double_click: click,
    select: (action) =>
      act(
        () =>
          vet(action.target, `choose "${action.option}" in`, (list) =>
            riskOfChoice(list, revealed(action.option)),
          ),
        () => driver.perform(action),
      ),
    async type(action, next) {
      const { target, text } = action;
      const endsInEnter = /[\r\n]$/.test(revealed(text));
      // What Enter would do in a field's wrapper is known only once the field has the focus.
      if (endsInEnter && text !== text.trimEnd() && !(await driver.purposeOf(target)).isEditable) {
        await actions.type({ ...action, text: text.trimEnd() }, next);
        return actions.press({ verb: 'press', key: 'Enter' }, next);
      }
      // Typing clicks its target first, and chooses in a drop-down.
      const judge: Judge = (field) =>
        field.options
          ? riskOfChoice(field, revealed(text))
          : (riskOfClick(field) ?? (endsInEnter ? riskOfKeys(field, ['Enter']) : undefined));
      await act(
        () => vet(target, endsInEnter ? 'press Enter in' : 'type into', judge),
        () => driver.perform(action),
      );
    },
    async press({ key }) {
      // Each key may move the focus for the next.
      for (const chord of parseKeys(key)) {
        const written = chord.join('+').replace(/(^|\+) $/, '$1Space');
        await act(
          () =>
            vet('focus', `press ${written.replace('ControlOrMeta', 'Control')} on`, (focus) =>
              riskOfKeys(focus, chord),
            ),
          () => driver.perform({ verb: 'press', key: written }),
        );
      }
    },
    drag: (action) =>
      act(
        async () => {
          const end = await driver.purposeOf(action.to);
          // A drag that stays on its control is a click.
          await vet(action.from, 'drag', (start) =>
            start.role === 'slider' || nameOf(start) === nameOf(end) ? riskOfClick(start) : undefined,
          );
          await vet(action.to, 'drop something on', (bin) =>
            riskOfClick({
              ...bin,
              role: 'button',
              labels: bin.labels.filter((label) => label.length < 40),
            }) === 'delete'
              ? 'delete'
              : undefined,
          );
        },
        () => driver.perform(action),
      ),
    goto: (action) =>
      act(
        () => {
          const kind = riskOfAddress(URL.parse(revealed(action.url), driver.page.url())?.href ?? '');
          return kind && approvals.require(kind, `open ${action.url}`);
        },
        () => driver.perform(action),
      ),
    hover: passOn,
    scroll: passOn,
    back: passOn,
    wait: passOn,
  };

  return {
    actions,
    async install(next) {
      driver = next;
      approvals.currentUrl = () => next.page.url();
      held.set(next.page, await holdRequests(next.page, approvals));
      const releaseDialogs = judgeDialogs(next.page, async (dialog) => {
        const kind = riskOfDialog(dialog.type(), dialog.message());
        return !kind || approvals.permits(kind, `answer OK to "${dialog.message()}"`);
      });
      return async () => {
        await approvals.answered();
        for (const release of held.values()) await release();
        releaseDialogs();
      };
    },
    async snapshot(next, scope, details) {
      const snapshot = await approvals.patiently(() => next.snapshot(scope, details));
      controls = snapshot.controls;
      // A tab is read before anything is done in it.
      if (!held.has(next.page)) held.set(next.page, await holdRequests(next.page, approvals));
      return snapshot;
    },
    settle: (next) => approvals.patiently(() => next.settle()),
  };
}
