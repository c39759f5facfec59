import type { Driver, ResolvedTarget } from '../../../browser/driver-types.js';
import type { Control } from '../../../browser/snapshot-types.js';
import { centre, contains } from '../../../base/geometry.js';
import type { Secrets } from '../../../runtime/privacy/secrets.js';
import { overlay } from '../overlay.js';
import { derivedAmong, type Moment } from './derived.js';
import { type Entry, type Mark, type Move, pictureOf, type Sight } from './entry.js';
import { GoalWords } from './goal-words.js';
import { Marks } from './marks.js';
import { effectOf, focusOf, sightOf } from './sights.js';

/** Where on these a click lands makes a difference. */
const SURFACES = /^(slider|clickable|pane|canvas|image)$/;

type Seen = Moment & { picture?: string };

/** Notes each action that works, with the whole page as it was when the action was chosen. */
export class Recorder {
  readonly driver: Driver;
  private readonly words: GoalWords;
  private readonly moments: Seen[] = [];
  /** The page as it was last read, and what has been noted of it since. */
  private now!: Seen;

  constructor(
    private readonly inner: Driver,
    goal: string,
    private readonly secrets: Secrets,
  ) {
    this.words = new GoalWords(goal);
    const on = async (
      spot: ResolvedTarget,
      make: (mark: Mark) => Move | Promise<Move | undefined>,
    ): Promise<Move | undefined> => {
      const mark = await this.markOf(spot);
      return mark && make(mark);
    };
    this.driver = overlay(inner, {
      // A twin may lie out of sight. The route's own snapshot comes last, as actions refer to the latest.
      snapshot: async (scope, details) => {
        const page = await inner.snapshot('page', scope === 'page' ? details : undefined);
        this.now = { page, named: [] };
        return scope === 'page' ? page : inner.snapshot(scope, details);
      },
      screenshot: async () => {
        const screenshot = await inner.screenshot();
        this.now.picture = pictureOf(screenshot);
        return screenshot;
      },
      click: (spot, count) =>
        this.note(
          on(spot, (mark) => ({ verb: count === 2 ? 'double_click' : 'click', mark })),
          () => inner.click(spot, count),
        ),
      hover: (spot) =>
        this.note(
          on(spot, (mark) => ({ verb: 'hover', mark })),
          () => inner.hover(spot),
        ),
      type: (spot, text) =>
        this.note(
          on(spot, (mark) => ({ verb: 'type', mark, text: secrets.hide(text) })),
          () => inner.type(spot, text),
        ),
      select: (spot, text) =>
        this.note(
          on(spot, (mark) => ({ verb: 'select', mark, text: secrets.hide(text) })),
          () => inner.select(spot, text),
        ),
      drag: (from, end) =>
        this.note(
          on(from, (mark) => on(end, (to) => ({ verb: 'drag', mark, to }))),
          () => inner.drag(from, end),
        ),
      press: (text) =>
        this.note(
          inner
            .purposeOf('focus')
            .then((focus) => ({ verb: 'press', text, focus: focusOf(focus, this.words, secrets) })),
          () => inner.press(text),
        ),
      scroll: async (direction, pane) =>
        this.note(
          {
            verb: 'scroll',
            direction,
            mark: pane && 'control' in pane ? await this.markOf({ control: pane.control }) : undefined,
          },
          () => inner.scroll(direction, pane),
        ),
      back: () => this.note({ verb: 'back' }, () => inner.back()),
      goto: (text) => this.note({ verb: 'goto', text: secrets.hide(text) }, () => inner.goto(text)),
      wait: (text = '') =>
        this.note({ verb: 'wait', text: secrets.hide(text) }, () => inner.wait(text || undefined)),
    });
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

  private async note(making: Move | Promise<Move | undefined>, action: () => Promise<void>): Promise<void> {
    const move = await making;
    await action();
    this.moments.push({ ...this.now, move });
  }

  private async markOf(spot: ResolvedTarget): Promise<Mark | undefined> {
    const seen = 'control' in spot ? spot.control : await this.inner.controlAt(spot.point);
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
