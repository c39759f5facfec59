import type { Driver, Spot } from '../../browser/driver-types.js';
import type { Control, Snapshot } from '../../browser/snapshot-types.js';
import { centre, contains } from '../../geometry.js';
import { mentions } from '../../mock/words.js';
import { PLACEHOLDER, type Secrets } from '../../site/secrets.js';
import { overlay } from '../overlay.js';
import type { Entry, Mark, Move, Sight } from './entry.js';
import { GoalWords } from './goal-words.js';
import { Marks } from './marks.js';
import { effectOf, focusOf, sightOf, textsOf, wholeOf } from './sights.js';

/** Where on these a click lands makes a difference. */
const SURFACES = /^(slider|clickable|pane|canvas|image)$/;
const NO_ANSWER = /^(|done|ok|finished|complete|completed|success|完成|已完成)[.!。]?$/i;
const ASKS =
  /[?？]|\b(what|which|who|when|where|whether|how|report|tell|say|read|return|give|get|status|state)\b|什么|多少|哪|是否|告诉|报告|状态/i;

interface Moment {
  page: Snapshot;
  hasSeenPicture: boolean;
  move?: Move;
}

/** Notes each action that works, with the whole page as it was when the action was chosen. */
export class Recorder {
  readonly driver: Driver;
  private readonly words: GoalWords;
  private readonly moments: Moment[] = [];
  private page!: Snapshot;
  private hasSeenPicture = false;

  constructor(
    private readonly inner: Driver,
    goal: string,
    private readonly secrets: Secrets,
  ) {
    this.words = new GoalWords(goal);
    const on = async (
      spot: Spot,
      make: (mark: Mark) => Move | Promise<Move | undefined>,
    ): Promise<Move | undefined> => {
      const mark = await this.markOf(spot);
      return mark && make(mark);
    };
    this.driver = overlay(inner, {
      // A twin may lie out of sight. The route's own snapshot comes last, as actions refer to the latest.
      snapshot: async (scope, details) => {
        this.page = await inner.snapshot('page', scope === 'page' ? details : undefined);
        return scope === 'page' ? this.page : inner.snapshot(scope, details);
      },
      screenshot: () => {
        this.hasSeenPicture = true;
        return inner.screenshot();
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
    const { moments, words, page, hasSeenPicture } = this;
    if (moments.length === 0) return undefined;
    const answer = this.secrets.hide(given);
    const all: Moment[] = [...moments, { page, hasSeenPicture }];
    const sights = all.map((each): Sight => ({
      ...sightOf(each.page, words),
      whole: each.hasSeenPicture ? undefined : wholeOf(each.page),
    }));
    // What the model wrote that the goal did not give it, it had from the pages.
    const written = [
      ...moments.map(({ move }) =>
        move && /^(type|select|goto)$/.test(move.verb) && 'text' in move && !words.gives(move.text)
          ? move.text
          : undefined,
      ),
      NO_ANSWER.test(answer.trim()) && !ASKS.test(words.goal.replace(PLACEHOLDER, '')) ? undefined : answer,
    ];
    written.forEach((text, at) => {
      if (text === undefined) return;
      sights[at]!.isDerived = true;
      // If that page has changed, the model must take over while it can still read it.
      const source = all
        .slice(0, at + 1)
        .findLastIndex((each) => text.trim() && mentions(textsOf(each.page).join(' '), text));
      if (source >= 0) sights[source]!.isDerived = true;
    });
    const end = sights.pop()!;
    return {
      steps: sights.map((sight, at) => ({
        ...sight,
        move: sight.isDerived && !sight.whole ? undefined : moments[at]!.move,
      })),
      end: {
        ...end,
        answer: end.isDerived && !end.whole ? '' : answer,
        ...effectOf(moments.at(-1)!.page, page, words),
      },
    };
  }

  private async note(making: Move | Promise<Move | undefined>, action: () => Promise<void>): Promise<void> {
    const { page, hasSeenPicture } = this;
    const move = await making;
    await action();
    this.moments.push({ page, hasSeenPicture, move });
  }

  private async markOf(spot: Spot): Promise<Mark | undefined> {
    const seen = 'control' in spot ? spot.control : await this.inner.controlAt(spot.point);
    if (!seen) return undefined;
    const { role, name, box } = seen;
    const isIt = (each: Control): boolean =>
      each.role === role && each.name === name && contains(each.box, centre(box));
    const { controls, hasUnreadable } = this.page;
    const [control, another] = controls.includes(seen) ? [seen] : controls.filter(isIt);
    const mark = control && !another ? new Marks(this.page, this.words).of(control) : undefined;
    // Nothing in a snapshot says that a drawing, or a choice made by looks, would be the same again.
    if (!mark || role === 'canvas' || (mark.by === 'list' && this.hasSeenPicture && hasUnreadable))
      return undefined;
    const within =
      'control' in spot
        ? spot.at
        : { x: (spot.point.x - box.x) / box.width, y: (spot.point.y - box.y) / box.height };
    if (!within || !SURFACES.test(role)) return mark;
    if (role === 'image') return undefined;
    // Shares of the part in view become shares of the whole.
    const whole = control!.box;
    const at = {
      x: (box.x + within.x * box.width - whole.x) / whole.width,
      y: (box.y + within.y * box.height - whole.y) / whole.height,
    };
    return { ...mark, at };
  }
}
