// `find("text")`: scrolls until a text is in view. What is in the document is scrolled to directly. A virtual list or a
// feed holds only the rows near its window, so it is scrolled through a screen at a time.
import { area } from '../../base/geometry.js';
import { ActionFailure, type Direction, type ResolvedTarget } from '../driver-types.js';
import type { TextMatch } from '../snapshot/text-search.js';
import type { Overflow } from '../snapshot-types.js';
import type { InputContext } from './context.js';
import { scrollMain, scrollPane } from './scrolling.js';

const SIDES: [Direction, keyof Overflow][] = [
  ['down', 'below'],
  ['up', 'above'],
  ['right', 'right'],
  ['left', 'left'],
];
/** How many matches that are out of view are tried at a time. More than a few fail only if all are hidden. */
const MAX_REVEALS = 10;
/** Kept for the last step and for scrolling back. */
const RESERVE_MS = 1000;

class TextFinder {
  /** The page's text as it was last read. */
  private text = '';
  /** Lines that are not what is sought, though they hold the words. */
  private readonly passed = new Set<string>();
  /** Lines that could not be scrolled to directly. A sweep may still bring them into view. */
  private readonly tried = new Set<string>();

  constructor(
    private readonly input: InputContext,
    private readonly words: string,
  ) {}

  async find(pane?: ResolvedTarget): Promise<void> {
    const inView = (await this.read()).filter(({ point }) => point);
    // A sentence in view that only mentions the words, such as "Open order 184", is the last resort.
    for (const { line } of inView) this.passed.add(line);
    if (!inView.some(({ isWholeLine }) => isWholeLine) && (await this.search(pane))) return;
    if (inView.length > 0) return this.input.notices.add('That text was already in view.');
    throw new ActionFailure('That text is not on the page, or is hidden. Only whole words are found.');
  }

  private async read(): Promise<TextMatch[]> {
    const { matches, text } = await this.input.searchText(this.words);
    this.text = text;
    return matches;
  }

  /** Whether the document as it is now has a match that can be brought into view. */
  private async reveal(): Promise<boolean> {
    const ranked = async (): Promise<TextMatch[]> =>
      (await this.read())
        .filter(({ line, point }) => !this.passed.has(line) && (point || !this.tried.has(line)))
        .sort((a, b) => Number(b.isWholeLine) - Number(a.isWholeLine));
    let matches = await ranked();
    for (let index = 0; index < Math.min(matches.length, MAX_REVEALS); index++) {
      if (matches[index]!.point) return true;
      if (!(await matches[index]!.reveal())) continue;
      // A list may draw its rows anew once it has scrolled.
      await this.input.settle({ skipAnimations: true });
      matches = await ranked();
      if (matches.some(({ point }) => point)) return true;
    }
    // Trying these again at every step would keep scrolling back to them.
    for (const { line } of matches.slice(0, MAX_REVEALS)) this.tried.add(line);
    return false;
  }

  private async search(pane?: ResolvedTarget): Promise<boolean> {
    if (await this.reveal()) return true;
    if (pane) return this.sweepAll(pane);
    const { controls, more } = await this.input.snapshot('viewport');
    const panes = controls.filter((control) => control.more).sort((a, b) => area(b.box) - area(a.box));
    for (const control of panes) if (await this.sweepAll({ control }, control.more)) return true;
    return this.sweepAll(undefined, panes.length > 0 ? more : undefined);
  }

  /** Scrolls through a pane, or the page, towards each side on which it has more. Without `more`, up and down. */
  private async sweepAll(pane: ResolvedTarget | undefined, more?: Overflow): Promise<boolean> {
    const sides = more ? SIDES.filter(([, side]) => more[side] > 0) : SIDES.slice(0, 2);
    for (const isPatient of [false, true]) {
      const texts = new Set([this.text]);
      for (const [direction] of sides) if (await this.sweep(pane, direction, isPatient, texts)) return true;
      // Rows may have been placeholders when they were read in haste, but only in a list that draws as it scrolls.
      if (texts.size === 1) break;
    }
    return false;
  }

  /** Scrolls to one end, and back again unless the text turns up. Adds each text that the page had to `texts`. */
  private async sweep(
    pane: ResolvedTarget | undefined,
    direction: Direction,
    isPatient: boolean,
    texts: Set<string>,
  ): Promise<boolean> {
    const { input } = this;
    const step = (): Promise<boolean> =>
      pane ? scrollPane(input, direction, pane) : scrollMain(input, direction);
    const settle = (): Promise<void> => input.settle({ skipAnimations: true });
    const inFrame = pane ?? { point: { x: 0, y: 0 } };
    await input.observer.run(inFrame, 'saveScroll');
    // At its end, a feed may be loading more.
    while ((await step()) || (await settle().then(step))) {
      await (isPatient ? settle() : input.observer.run(inFrame, 'painted'));
      if (await this.reveal()) return true;
      texts.add(this.text);
      if (input.timeLeft() < RESERVE_MS)
        throw new ActionFailure('That text has not turned up yet; find it again to search on from here.');
    }
    if (await this.reveal()) return true;
    await input.observer.run(inFrame, 'restoreScroll');
    await settle();
    return false;
  }
}

/** `pane` is where to search, if not everywhere. */
export const find = (input: InputContext, words: string, pane?: ResolvedTarget): Promise<void> =>
  new TextFinder(input, words).find(pane);
