import { ActionFailure, type Driver, type ResolvedTarget } from '../../../browser/driver-types.js';
import type { Surroundings } from '../../../browser/in-page/input/element-intent.js';
import { parseKeys } from '../../../browser/input/keys.js';
import type { Control } from '../../../browser/snapshot-types.js';
import { contains, grow } from '../../../base/geometry.js';
import { PLACEHOLDER } from '../../../runtime/privacy/secrets.js';
import type { Call } from '../call.js';
import { overlay } from '../overlay.js';
import type { Risk } from '../types.js';
import type { Approvals } from './approvals.js';
import { captchaStop } from './captcha.js';
import { riskOfAddress, riskOfChoice, riskOfClick, riskOfKeys } from './risks.js';

/** How far a touch screen moves a tap that missed, to reach a control. */
const SNAP_PIXELS = 30;
const LONGEST_NAME = 80;
const CLOCK = /\d+(:\d\d)+|\d+ ?(s|secs?|seconds?)\b/g;

type Judge = (purpose: Surroundings) => Risk | undefined;

/** A driver that asks before an action that would pay, delete or send, however its target was named. */
export function askingDriver(driver: Driver, approvals: Approvals, { secrets, trace, signal }: Call): Driver {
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

  const asking: Driver = overlay(driver, {
    async snapshot(...args) {
      const snapshot = await approvals.patiently(() => driver.snapshot(...args));
      controls = snapshot.controls;
      return snapshot;
    },
    settle: () => approvals.patiently(() => driver.settle()),
    click: (spot, count) =>
      act(
        () => vet(spot, 'click', riskOfClick),
        () => driver.click(spot, count),
      ),
    select: (spot, label) =>
      act(
        () => vet(spot, `choose "${label}" in`, (list) => riskOfChoice(list, revealed(label))),
        () => driver.select(spot, label),
      ),
    async type(spot, text) {
      const endsInEnter = /[\r\n]$/.test(revealed(text));
      // What Enter would do in a field's wrapper is known only once the field has the focus.
      if (endsInEnter && text !== text.trimEnd() && !(await driver.purposeOf(spot)).isEditable) {
        await asking.type(spot, text.trimEnd());
        return asking.press('Enter');
      }
      // Typing clicks its target first, and chooses in a drop-down.
      const judge: Judge = (field) =>
        field.options
          ? riskOfChoice(field, revealed(text))
          : (riskOfClick(field) ?? (endsInEnter ? riskOfKeys(field, ['Enter']) : undefined));
      await act(
        () => vet(spot, endsInEnter ? 'press Enter in' : 'type into', judge),
        () => driver.type(spot, text),
      );
    },
    async press(keys) {
      // Each key may move the focus for the next.
      for (const chord of parseKeys(keys)) {
        const written = chord.join('+').replace(/(^|\+) $/, '$1Space');
        await act(
          () =>
            vet('focus', `press ${written.replace('ControlOrMeta', 'Control')} on`, (focus) =>
              riskOfKeys(focus, chord),
            ),
          () => driver.press(written),
        );
      }
    },
    drag: (from, to) =>
      act(
        async () => {
          const end = await driver.purposeOf(to);
          // A drag that stays on its control is a click.
          await vet(from, 'drag', (start) =>
            start.role === 'slider' || nameOf(start) === nameOf(end) ? riskOfClick(start) : undefined,
          );
          await vet(to, 'drop something on', (bin) =>
            riskOfClick({
              ...bin,
              role: 'button',
              labels: bin.labels.filter((label) => label.length < 40),
            }) === 'delete'
              ? 'delete'
              : undefined,
          );
        },
        () => driver.drag(from, to),
      ),
    goto: (address) =>
      act(
        () => {
          const kind = riskOfAddress(URL.parse(revealed(address), driver.page.url())?.href ?? '');
          return kind && approvals.require(kind, `open ${address}`);
        },
        () => driver.goto(address),
      ),
  });
  return asking;
}
