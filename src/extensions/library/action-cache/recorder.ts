// Notes each action that works, the model's or a replay's, and makes a cache entry of them once the goal is reached.
import { mapTargets, type PageAction, targetsOf } from '../../../actions/index.js';
import { centre, contains } from '../../../base/geometry.js';
import type { Driver, ResolvedTarget } from '../../../browser/driver-types.js';
import type { Control, Detail, Scope, Snapshot } from '../../../browser/snapshot-types.js';
import type { ActionHandler, Interceptor, Runtime } from '../../../runtime/interceptor.js';
import type { Secrets } from '../../../runtime/privacy/secrets.js';
import {
  argumentOf,
  type CachedAction,
  digest,
  type CacheEntry,
  type Locator,
  type PageState,
  pictureDigest,
} from './entry.js';
import { Goal } from './goal.js';
import { Locators } from './locators.js';
import { changeDigest, focusOf, NO_CHANGE, pageStateOf } from './page-state.js';
import { WriteGuard } from './write-guard.js';

/** Where on these a click lands makes a difference. */
const SURFACES = /^(slider|clickable|pane|image)$/;
/** What a model is told to answer when nothing was asked. */
const NO_ANSWER = /^(|done|完成|已完成)[.!。]?$/i;

/** The whole page as it was when a step was chosen. */
interface ObservedState {
  page: Snapshot;
  picture?: string;
}

interface RecordedStep {
  shown: ObservedState;
  /** The page just before the action. A clock may have moved on while the model thought. */
  before: Snapshot;
  action?: CachedAction;
  /** The names of its targets, and the texts of their rows. */
  texts: string[];
}

export class Recorder implements Interceptor {
  readonly goal: Goal;
  readonly writeGuard = new WriteGuard();
  private readonly steps: RecordedStep[] = [];
  private shown!: ObservedState;
  private latest!: Snapshot;
  private isStepOver = true;

  constructor(
    goal: string,
    private readonly secrets: Secrets,
  ) {
    this.goal = new Goal(goal, Object.keys(secrets.values));
  }

  private readonly asGiven: ActionHandler = (action, next) => this.record(action, next);

  readonly actions: Interceptor['actions'] = {
    click: this.asGiven,
    double_click: this.asGiven,
    hover: this.asGiven,
    right_click: this.asGiven,
    drag: this.asGiven,
    drag_by: this.asGiven,
    drag_path: this.asGiven,
    scroll: this.asGiven,
    back: this.asGiven,
    type: (action, next) => this.record(action, next, { text: this.secrets.hide(action.text) }),
    select: (action, next) => this.record(action, next, { option: this.secrets.hide(action.option) }),
    goto: (action, next) => this.record(action, next, { url: this.secrets.hide(action.url) }),
    wait: (action, next) => this.record(action, next, { text: this.secrets.hide(action.text ?? '') }),
    find: (action, next) => this.record(action, next, { text: this.secrets.hide(action.text) }),
    answer_prompt: this.asGiven,
    press: async (action, next) => {
      // For an action with a target, the check for stale targets has read the page again.
      if (await next.hasChanged()) this.latest = await next.snapshot('page');
      await this.record(action, next, {
        focus: focusOf(await next.intentOf('focus'), this.goal, this.secrets),
      });
    },
  };

  /**
   * Reads the whole page first, since a control with the same name as the target may be out of view. The route's own
   * snapshot is taken last, because actions refer to the latest one.
   */
  async snapshot(next: Runtime, scope: Scope, details?: Detail[]): Promise<Snapshot> {
    this.latest = await next.snapshot('page', scope === 'page' ? details : undefined);
    if (this.isStepOver) this.shown = { page: this.latest };
    this.isStepOver = false;
    return scope === 'page' ? this.latest : next.snapshot(scope, details);
  }

  async screenshot(next: Runtime): Promise<Buffer> {
    const screenshot = await next.screenshot();
    this.shown.picture = pictureDigest(screenshot);
    return screenshot;
  }

  /** Says that the next snapshot is the one from which a step will be chosen. */
  endStep(): void {
    this.isStepOver = true;
  }

  /** The cache entry. There is none if no action was needed, since the next call may find the page in another state. */
  finish(given: string): CacheEntry | undefined {
    const { steps, goal } = this;
    if (steps.length === 0) return undefined;
    const answer = this.secrets.hide(given);
    const changes = steps.map(({ before }, at) =>
      changeDigest(before, (steps[at + 1]?.shown ?? this.shown).page, goal),
    );
    const lastDependent = this.lastDependentStep();
    // An answer is read from the page. And where the last step shows no result, only the same pages imply the same one.
    const isEndDependent =
      lastDependent === steps.length || !NO_ANSWER.test(answer.trim()) || changes.at(-1) === NO_CHANGE;
    const stateOf = ({ page, picture }: ObservedState, isDerived: boolean): PageState => ({
      ...pageStateOf(page, goal),
      picture,
      isDerived,
    });
    return {
      steps: steps.map(({ shown, action }, at) => ({
        ...stateOf(shown, at <= lastDependent),
        move: action,
        change: changes[at],
      })),
      end: { ...stateOf(this.shown, isEndDependent), answer },
    };
  }

  /** The index of the last step that the goal and `data` alone do not explain. The ending counts as one more step. */
  private lastDependentStep(): number {
    const { steps, goal } = this;
    const argumentsOf = ({ action }: RecordedStep): string[] =>
      action && action.verb !== 'wait' ? [argumentOf(action)] : [];
    if (!goal.isCoveredBy(steps.flatMap((step) => [...step.texts, ...argumentsOf(step)])))
      return steps.length;
    return steps.findLastIndex(
      (step) =>
        targetsOf<Locator>(step.action ?? { verb: 'back' }).some(({ by }) => by === 'list') ||
        (step.action?.verb === 'press' && step.action.times !== undefined) ||
        (step.action?.verb !== 'press' && !argumentsOf(step).every((text) => goal.supplies(text))),
    );
  }

  /** `stored` is what the cache keeps in place of, or beside, the action's own arguments. */
  private async record(given: PageAction, next: Runtime, stored: Record<string, string> = {}): Promise<void> {
    const locators = new Locators(this.latest, this.goal);
    const controls: Control[] = [];
    const located = await mapTargets(given, async (target: ResolvedTarget) => {
      const found = await this.find(next, target, given.verb.startsWith('drag'));
      if (found) controls.push(found.control);
      const locator = found && locators.of(found.control);
      return locator && { ...locator, at: found.at };
    });
    // A pane that cannot be found again does not stop a replay: the page is scrolled instead.
    const isLocated =
      given.verb === 'scroll' || targetsOf(located).filter(Boolean).length === targetsOf(given).length;
    // A snapshot does not show what a prompt asked, so the model answers it each time.
    const isReplayable = isLocated && given.verb !== 'answer_prompt';
    const action = { ...located, ...stored } as CachedAction;
    this.writeGuard.check(
      action,
      digest(
        action.verb,
        argumentOf(action),
        controls.map((each) => locators.keyOf(each)),
      ),
    );
    await next.perform(given);
    const texts = controls.flatMap((control) => locators.rowOf(control));
    this.steps.push({
      shown: this.shown,
      before: this.latest,
      action: isReplayable ? action : undefined,
      texts,
    });
    this.endStep();
  }

  /** A target as a control of the whole page, with the place in it where that matters. */
  private async find(
    driver: Driver,
    target: ResolvedTarget,
    isDragged: boolean,
  ): Promise<{ control: Control; at?: Locator['at'] } | undefined> {
    const seen = 'control' in target ? target.control : await driver.controlAt(target.point);
    // A snapshot cannot show that a canvas has the same drawing next time, so an action on one is never cached.
    if (!seen || seen.role === 'canvas') return undefined;
    const { role, name, box } = seen;
    const { controls } = this.latest;
    const [control, another] = controls.includes(seen)
      ? [seen]
      : controls.filter(
          (each) => each.role === role && each.name === name && contains(each.box, centre(box)),
        );
    if (!control || another) return undefined;
    const point =
      'point' in target
        ? target.point
        : target.at && { x: box.x + target.at.x * box.width, y: box.y + target.at.y * box.height };
    if (!point || !(isDragged || SURFACES.test(role))) return { control };
    // The route saw only the part in view, and a replay has the whole box.
    const whole = control.box;
    const at = { x: (point.x - whole.x) / whole.width, y: (point.y - whole.y) / whole.height };
    return role === 'image' ? undefined : { control, at };
  }
}
