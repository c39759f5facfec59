// Finds a solution's element in a screenshot. For `{ text: 'Remove', near: 'Hugo' }` it finds the words "Hugo", then
// the words "Remove" on the same row, then the control that those are on or are the label of. Marked and plain
// screenshots differ only in that last part, which is a `Targeting` in image-targets.ts.
import { area, type Box, type Point } from '../../base/geometry.js';
import type { ElementQuery } from '../solution.js';
import type { ImageAnalysis } from '../vision/analyse.js';
import { type FindOptions, partOf } from '../vision/phrases.js';
import { wordShape } from '../vision/word-shape.js';
import { equalsWords, looksLike } from '../words.js';
import { findLandmarks } from './image-values.js';
import { isInCard, nearestFirst, onRow, readingOrder, smallestAround } from './layout.js';
import type { Purpose } from './reader.js';

/** A control with a larger area, in pixels, is a canvas or a pane, and what is in it needs a point. */
const LARGEST_CONTROL = 60_000;
const TALLEST_BUTTON = 44;
/** Words with less than this share of the contrast of the same words elsewhere are on a disabled control. */
const FADED = 0.7;
/** How many times as wide as its words a caption may be, with an icon or an arrow. */
const WIDEST_CAPTION = 2.2;

/** Something that an action could name, and how it would name it. */
export interface Candidate {
  box: Box;
  target: string;
}

/** Where the wanted words, icon or colour are drawn. If the words are only a part of a phrase, `part` is about where. */
export interface ImageMatch {
  box: Box;
  part?: Box;
}

/** How things in an image become targets. */
export interface Targeting {
  hasMarks: boolean;
  /** The controls in view, in the order of the page. */
  controls(image: ImageAnalysis, purpose: Purpose): Candidate[];
  /** The targets for what was matched, best first. */
  candidates(
    image: ImageAnalysis,
    matches: ImageMatch[],
    controls: Candidate[],
    element: ElementQuery,
    purpose: Purpose,
  ): Candidate[];
  /** What may be a control of its own inside one of `controls`, such as an item of a menu. */
  items?(image: ImageAnalysis, controls: Candidate[]): Candidate[];
  point(image: ImageAnalysis, point: Point): string | undefined;
}

/** The control that `box` is on, unless that is a whole canvas or pane. */
export function controlAround(controls: Candidate[], box: Box): Candidate | undefined {
  const control = smallestAround(controls, box);
  return control && area(control.box) < LARGEST_CONTROL ? control : undefined;
}

/** The controls whose own caption is the element's text. */
async function withCaption(
  image: ImageAnalysis,
  controls: Candidate[],
  { text = '', exact }: ElementQuery,
): Promise<Candidate[]> {
  const captions = await Promise.all(controls.map(async ({ box }) => (await image.caption(box))?.text ?? ''));
  const same = controls.filter((_, index) => captions[index] === text);
  // An arrow or a border after the words reads as one more letter.
  const fits = (caption: string): boolean =>
    exact
      ? looksLike(caption, text) && caption[0] === text[0]
      : looksLike(caption, text) ||
        (text.length > 3 && /[^\d]$/.test(caption) && looksLike(caption.slice(0, -1), text));
  return same.length > 0 ? same : controls.filter((_, index) => fits(captions[index]!));
}

/** One search for an element in an image. */
interface Search {
  image: ImageAnalysis;
  targeting: Targeting;
  element: ElementQuery;
  purpose: Purpose;
  controls: Candidate[];
  /** Where the element's `near` is drawn, if it has one. */
  anchors?: Box[];
  /** Reads only the phrases that are about as wide as the words and would give a target. */
  isQuick: boolean;
}

/** Words on a button share a row with whatever the button does. */
function asTallAsItsButton({ controls }: Search, box: Box): Box {
  const button = controlAround(controls, box)?.box;
  return button && button.height <= TALLEST_BUTTON ? { ...box, y: button.y, height: button.height } : box;
}

/** The candidates on the rows of the anchors or, with `inCards`, under them. Each anchor's nearest comes first. */
function atAnchors({ anchors, purpose }: Search, candidates: Candidate[], inCards: boolean): Candidate[] {
  const belongs = inCards ? isInCard : onRow;
  const belongingTo = (anchor: Box): Candidate[] =>
    nearestFirst(
      candidates.filter(({ box }) => belongs(box, anchor)),
      anchor,
    ).slice(0, purpose === 'every' ? 1 : undefined);
  return anchors?.flatMap(belongingTo) ?? candidates;
}

function candidatesFor(search: Search, matches: ImageMatch[]): Candidate[] {
  const { image, targeting, controls, element, purpose } = search;
  return targeting
    .candidates(image, matches, controls, element, purpose)
    .map(({ box, target }) => ({ box: asTallAsItsButton(search, box), target }));
}

/** Whether words stand at the left of a bordered box, as a field's content does and a button's caption does not. */
function isFieldContent({ image, controls }: Search, words: Box): boolean {
  const field = controlAround(controls, words)?.box;
  if (!field || !image.hasBorder(field)) return false;
  const [left, right] = [words.x - field.x, field.x + field.width - words.x - words.width];
  return left < field.height && right > left + field.height;
}

/** The words' targets. A person would click a live button before its disabled twin, or a search box that quotes it. */
async function findWords(search: Search, text: string, options: FindOptions): Promise<Candidate[]> {
  const { image, element, purpose } = search;
  const phrases = element.exact ? [] : await image.find(text, options);
  const strongest = Math.max(...phrases.map(({ box }) => image.contrast(box)));
  const isFaded = (box: Box): boolean => image.contrast(box) < FADED * strongest;
  const isUnlikely = ({ box }: Candidate): boolean => purpose === 'any' && isFieldContent(search, box);
  const live = element.nth
    ? phrases
    : phrases.toSorted((a, b) => Number(isFaded(a.box)) - Number(isFaded(b.box)));
  const candidates = candidatesFor(
    search,
    live.map((phrase) => ({ box: phrase.box, part: partOf(phrase, text) })),
  );
  return element.nth ? candidates : candidates.sort((a, b) => Number(isUnlikely(a)) - Number(isUnlikely(b)));
}

/** The ways to find the element among some boxes, cheapest first. */
function strategiesFor(search: Search, isNearby: (box: Box) => boolean): (() => Promise<Candidate[]>)[] {
  const { image, targeting, controls, element } = search;
  const { text, icon, colour, exact } = element;
  const at = (boxes: Box[]): Candidate[] =>
    candidatesFor(
      search,
      boxes.map((box) => ({ box })),
    );
  if (icon !== undefined) {
    const buttons = targeting.hasMarks ? controls.map(({ box }) => box).filter(isNearby) : [];
    return [
      async () => at(await image.icons(icon, isNearby)),
      async () => at(await image.coveredIcons(icon, buttons)),
    ];
  }
  if (colour !== undefined) return [() => Promise.resolve(at(image.patches(colour)))];
  if (text === undefined) return [() => Promise.resolve(controls)];
  const givesTarget = (box: Box): boolean => isNearby(box) && at([box]).length > 0;
  if (search.isQuick && !exact) {
    const shape = wordShape(text);
    const where = (box: Box): boolean => shape.stretch(box) < WIDEST_CAPTION && givesTarget(box);
    return [() => findWords(search, text, { where })];
  }
  return [
    () => findWords(search, text, { where: givesTarget, quick: true }),
    // A field's border often spoils its placeholder's shape, and the fields are far fewer than the page's phrases.
    async () => {
      const where = (box: Box): boolean =>
        search.purpose === 'field' && isNearby(box) && isFieldContent(search, box);
      const isThere = (await image.find(text, { where })).some((phrase) => equalsWords(phrase.text, text));
      return isThere ? findWords(search, text, { where }) : [];
    },
    () => findWords(search, text, { where: isNearby }),
    // A border or an underline can keep words from being found as a phrase, so each control is read by itself.
    () => {
      const items = exact ? [] : (targeting.items?.(image, controls) ?? []);
      return withCaption(
        image,
        [...controls, ...items].filter(({ box }) => isNearby(box)),
        element,
      );
    },
  ];
}

/** The targets that fit an element, best first. */
export async function findTargets(
  image: ImageAnalysis,
  targeting: Targeting,
  element: ElementQuery,
  asked: Purpose,
  isQuick: boolean,
): Promise<string[]> {
  const anchors = element.near === undefined ? undefined : await findLandmarks(image, element.near);
  const purpose = element.role === 'textbox' ? 'field' : asked;
  const controls = targeting
    .controls(image, purpose)
    .filter(({ box }) => !element.role || image.roleAt(box) === element.role);
  const search = { image, targeting, element, purpose, controls, anchors, isQuick };
  // Rows are searched in every way before cards, or an element that is hard to read would give way to the next row's.
  for (const inCards of anchors ? [false, true] : [false]) {
    const isNearby = (box: Box): boolean =>
      !anchors ||
      atAnchors(search, [{ box: asTallAsItsButton(search, box), target: '' }], inCards).length > 0;
    for (const strategy of strategiesFor(search, isNearby)) {
      const fits = atAnchors(search, await strategy(), inCards);
      if (purpose === 'every') fits.sort((a, b) => readingOrder(a.box, b.box));
      if (fits.length > 0) return [...new Set(fits.map(({ target }) => target))];
    }
  }
  return [];
}
