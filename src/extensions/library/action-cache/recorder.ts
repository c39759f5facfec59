import { mapTargets, type PageAction } from '../../../actions/index.js';
import type { Driver, ResolvedTarget } from '../../../browser/driver-types.js';
import type { Control, Detail, Scope, Snapshot } from '../../../browser/snapshot-types.js';
import { centre, contains } from '../../../base/geometry.js';
import type { Secrets } from '../../../runtime/privacy/secrets.js';
import type { ActionHandler, Interceptor, Runtime } from '../../../runtime/interceptor.js';
import { derivedAmong, type Moment } from './derived.js';
import { type Entry, type Mark, pictureOf, type Sight } from './entry.js';
import { GoalWords } from './goal-words.js';
import { Marks } from './marks.js';
import { effectOf, focusOf, sightOf } from './sights.js';

/** Where on these a click lands makes a difference. */
const SURFACES = /^(slider|clickable|pane|canvas|image)$/;

type Seen = Moment & { picture?: string };

/** Notes each action that works, with the whole page as it was when the action was chosen. */
export class Recorder implements Interceptor {
  private readonly words: GoalWords;
  private readonly moments: Seen[] = [];
  /** The page as it was last read, and what has been noted of it since. */
  private now!: Seen;

  constructor(
    goal: string,
    private readonly secrets: Secrets,
  ) {
    this.words = new GoalWords(goal);
  }

  private readonly record: ActionHandler = (action, next) => this.note(action, next, {});

  readonly actions: Interceptor['actions'] = {
    click: this.record,
    double_click: this.record,
    hover: this.record,
    drag: this.record,
    back: this.record,
    type: (action, next) => this.note(action, next, { text: this.secrets.hide(action.text) }),
    select: (action, next) => this.note(action, next, { option: this.secrets.hide(action.option) }),
    goto: (action, next) => this.note(action, next, { url: this.secrets.hide(action.url) }),
    wait: (action, next) => this.note(action, next, { text: this.secrets.hide(action.text ?? '') }),
    press: async (action, next) =>
      this.note(action, next, { focus: focusOf(await next.purposeOf('focus'), this.words, this.secrets) }),
    // A pane that cannot be found again does not stop a replay: the page is scrolled instead.
    scroll: async (action, next) => {
      const pane =
        action.target && 'control' in action.target ? { control: action.target.control } : undefined;
      const move = { ...action, target: pane && (await this.markOf(next, pane)) };
      await next.perform(action);
      this.moments.push({ ...this.now, move });
    },
  };

  /** A twin may lie out of sight. The route's own snapshot comes last, as actions refer to the latest. */
  async snapshot(next: Runtime, scope: Scope, details?: Detail[]): Promise<Snapshot> {
    const page = await next.snapshot('page', scope === 'page' ? details : undefined);
    this.now = { page, named: [] };
    return scope === 'page' ? page : next.snapshot(scope, details);
  }

  async screenshot(next: Runtime): Promise<Buffer> {
    const screenshot = await next.screenshot();
    this.now.picture = pictureOf(screenshot);
    return screenshot;
  }

  /** Nothing, if no action was needed: that says nothing of the next time. */
  finish(given: string): Entry | undefined {
    const { moments, words } = this;
    if (moments.length === 0) return undefined;
    const answer = this.secrets.hide(given);
    const all = [...moments, { ...this.now, named: [] }];
    const sights = derivedAmong(all, answer, words).map((isDerived, at): Sight => ({
      ...sightOf(all[at]!.page, words),
      picture: all[at]!.picture,
      isDerived,
    }));
    return {
      steps: moments.map(({ page, move }, at) => ({
        ...sights[at]!,
        move,
        effect: effectOf(page, all[at + 1]!.page, words),
      })),
      end: { ...sights.at(-1)!, answer },
    };
  }

  /** `stored` is what the cache keeps in place of, or beside, the action's own arguments. */
  private async note(action: PageAction, next: Runtime, stored: Record<string, string>): Promise<void> {
    let isMarked = true;
    const marked = await mapTargets(action, async (target: ResolvedTarget) => {
      const mark = await this.markOf(next, target);
      isMarked &&= mark !== undefined;
      return mark!;
    });
    await next.perform(action);
    this.moments.push({ ...this.now, move: isMarked ? { ...marked, ...stored } : undefined });
  }

  private async markOf(driver: Driver, spot: ResolvedTarget): Promise<Mark | undefined> {
    const seen = 'control' in spot ? spot.control : await driver.controlAt(spot.point);
    if (!seen) return undefined;
    const { role, name, box } = seen;
    const isIt = (each: Control): boolean =>
      each.role === role && each.name === name && contains(each.box, centre(box));
    const { page, named } = this.now;
    const [control, another] = page.controls.includes(seen) ? [seen] : page.controls.filter(isIt);
    // Nothing in a snapshot says that a drawing would be the same again.
    if (!control || another || role === 'canvas') return undefined;
    const marks = new Marks(page, this.words);
    const mark = marks.of(control);
    if (!mark) return undefined;
    named.push(...marks.textsOf(control));
    const within =
      'control' in spot
        ? spot.at
        : { x: (spot.point.x - box.x) / box.width, y: (spot.point.y - box.y) / box.height };
    if (!within || !SURFACES.test(role)) return mark;
    if (role === 'image') return undefined;
    // Shares of the part in view become shares of the whole.
    const whole = control.box;
    const at = {
      x: (box.x + within.x * box.width - whole.x) / whole.width,
      y: (box.y + within.y * box.height - whole.y) / whole.height,
    };
    return { ...mark, at };
  }
}
