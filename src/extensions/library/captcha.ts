import { targetsOf } from '../../actions/index.js';
import type { Driver, ResolvedTarget } from '../../browser/driver-types.js';
import { isControl, itemsOf, textOf } from '../../browser/snapshot/content.js';
import type { Control, Item, Snapshot } from '../../browser/snapshot-types.js';
import { type ActionHandler, type Interceptor, passOn } from '../../runtime/interceptor.js';
import { CallStopped } from './agent-error.js';

/** What a challenge says to its visitor, as opposed to what an article says about challenges. */
const CHALLENGE = new RegExp(
  [
    String.raw`^(?:please )?(?:i(?:'|’| a)m (?:not a robot|human)|are you (?:a robot|human)|(?:verify|verifying|confirm|prove) (?:that )?you(?:'re|’re| are) (?:a )?(?:human|not a (?:ro)?bot))`,
    '^(?:please )?(?:(?:complete|solve|enter) the (?:captcha|security check)|select all (?:images|squares) with|(?:type|enter) the (?:characters|letters) (?:you see|shown|in the)|slide to (?:verify|complete the puzzle)|press (?:&|and) hold to confirm)',
    '^(?:no soy un robot|je ne suis pas un robot|ich bin kein roboter|não sou um robô|non sono un robot|я не робот|私はロボットではありません|로봇이 아닙니다)',
    '我不是机器人|我不是機器人|进行人机身份验证|请完成(?:安全|人机)验证|[拖滑]动.{0,4}滑块.{0,8}(?:验证|拼图|最右)|请依次点击|图形验证码',
  ].join('|'),
  'i',
);
const LONGEST_CHALLENGE = 120;

export const captchaStop = (): CallStopped =>
  new CallStopped(
    'captcha',
    'The page shows a CAPTCHA, which the agent does not solve; have a person complete it, then try again.',
  );

function isChallenge(line: Item): boolean {
  if (!isControl(line)) return textOf(line).length <= LONGEST_CHALLENGE && CHALLENGE.test(textOf(line));
  if (line.role === 'link' || line.role === 'searchbox') return false;
  return (
    CHALLENGE.test(line.name) || (/^(textbox|checkbox|slider)$/.test(line.role) && /captcha/i.test(line.name))
  );
}

/** One that a person has ticked or filled in is no longer in the way. */
export function showsCaptcha({ blocks, controls }: Snapshot): boolean {
  const isAnswered = (control: Control): boolean =>
    control.checked === true || (control.role === 'textbox' && Boolean(control.value));
  return (
    itemsOf({ blocks }).some(isChallenge) &&
    !controls.some((control) => isChallenge(control) && isAnswered(control))
  );
}

async function stopIfInCaptcha(driver: Driver, target: ResolvedTarget | 'focus'): Promise<void> {
  if ((await driver.intentOf(target)).isInCaptcha) throw captchaStop();
}

const checkTargets: ActionHandler = async (action, next) => {
  for (const target of targetsOf<ResolvedTarget>(action)) await stopIfInCaptcha(next, target);
  await next.perform(action);
};

/** Ends the call before a model is shown a challenge, or acts on one. */
export const captchaInterceptor: Interceptor = {
  async snapshot(next, scope, details) {
    const snapshot = await next.snapshot(scope, details);
    // One that lies out of sight, as in a footer's form, stops nothing.
    if (showsCaptcha(snapshot) && (scope === 'viewport' || showsCaptcha(await next.snapshot('viewport'))))
      throw captchaStop();
    return snapshot;
  },
  actions: {
    click: checkTargets,
    double_click: checkTargets,
    type: checkTargets,
    select: checkTargets,
    right_click: checkTargets,
    drag: checkTargets,
    drag_by: checkTargets,
    drag_path: checkTargets,
    press: (action, next) => stopIfInCaptcha(next, 'focus').then(() => next.perform(action)),
    hover: passOn,
    find: passOn,
    answer_prompt: passOn,
    scroll: passOn,
    back: passOn,
    goto: passOn,
    wait: passOn,
  },
};
