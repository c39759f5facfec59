// Finds a solution's elements in a screenshot, from its pixels alone. For `{ text: 'Remove', near: 'Hugo' }` it
// finds the words "Hugo", then the words "Remove" on the same row, then the control that those are on or label.
// Marked and plain screenshots differ only in that last part, which is a `Targeting` in image-targets.ts.
import { createHash } from 'node:crypto';
import { area, type Box, centre, type Point } from '../../base/geometry.js';
import type { ElementQuery, ValueQuery } from '../solution.js';
import { analyseImage, type ImageAnalysis } from '../vision/analyse.js';
import { type FindOptions, partOf } from '../vision/phrases.js';
import { looksLike } from '../words.js';
import { findLandmarks, pointOnSlider, readList, readValue } from './image-values.js';
import { belongingTo, onRow, readingOrder, smallestAround } from './layout.js';
import type { Purpose, Reader, VisibleValue } from './reader.js';

/** A control with a larger area, in pixels, is a canvas or a pane, and what is in it needs a point. */
const LARGEST_CONTROL = 60_000;
const TALLEST_BUTTON = 44;
/** Words with less than this share of the contrast of the same words elsewhere are on a disabled control. */
const FADED = 0.7;
const MOST_CACHED = 20_000;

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

/** Puts greyed-out words last, since a person would try a live button before its disabled twin. */
function fadedLast(image: ImageAnalysis, matches: ImageMatch[]): ImageMatch[] {
  const strongest = Math.max(...matches.map(({ box }) => image.contrast(box)));
  const isFaded = ({ box }: ImageMatch): number => Number(image.contrast(box) < FADED * strongest);
  return matches.toSorted((a, b) => isFaded(a) - isFaded(b));
}

/** Where the element's icon, colour or words are drawn. Nothing, if it is known only by its role or position. */
async function findMatches(
  image: ImageAnalysis,
  { text, icon, colour, exact, nth }: ElementQuery,
  options: FindOptions,
): Promise<ImageMatch[] | undefined> {
  if (icon !== undefined) return (await image.icons(icon, options.where)).map((box) => ({ box }));
  if (colour !== undefined) return image.patches(colour).map((box) => ({ box }));
  if (text === undefined) return undefined;
  const phrases = exact ? [] : await image.find(text, options);
  const matches = phrases.map((phrase) => ({ box: phrase.box, part: partOf(phrase, text) }));
  return nth ? matches : fadedLast(image, matches);
}

/** Words on a button share a row with whatever the button does. */
function asTallAsItsButton(controls: Candidate[], box: Box): Box {
  const button = controlAround(controls, box)?.box;
  return button && button.height <= TALLEST_BUTTON ? { ...box, y: button.y, height: button.height } : box;
}

async function findTargets(
  image: ImageAnalysis,
  targeting: Targeting,
  element: ElementQuery,
  asked: Purpose,
): Promise<string[]> {
  const anchors = element.near === undefined ? undefined : await findLandmarks(image, element.near);
  if (anchors?.length === 0) return [];
  const atAnchors = (candidates: Candidate[]): Candidate[] =>
    anchors?.flatMap((anchor) =>
      belongingTo(candidates, anchor).slice(0, asked === 'every' ? 1 : undefined),
    ) ?? candidates;
  const purpose = element.role === 'textbox' ? 'field' : asked;
  const controls = targeting
    .controls(image, purpose)
    .filter(({ box }) => !element.role || image.roleAt(box) === element.role);
  const toCandidates = (matches: ImageMatch[] | undefined): Candidate[] => {
    const candidates = matches ? targeting.candidates(image, matches, controls, element, purpose) : controls;
    return atAnchors(candidates.map(({ box, target }) => ({ box: asTallAsItsButton(controls, box), target })));
  };
  const isNearby = (box: Box): boolean => atAnchors([{ box: asTallAsItsButton(controls, box), target: '' }]).length > 0;
  const where = (box: Box): boolean => isNearby(box) && toCandidates([{ box }]).length > 0;

  // Only what could lead to a target is read. `where` cannot judge words in a longer phrase, so those come second.
  let fits = toCandidates(await findMatches(image, element, { where, quick: true }));
  if (element.icon !== undefined && targeting.hasMarks) {
    // On another row of a card, a whole icon may have been found in place of the covered one that is wanted.
    const buttons = controls.filter(({ box }) => isNearby(box) && (anchors ? anchors.some((anchor) => onRow(box, anchor)) : true));
    const isSettled = fits.some(({ target }) => buttons.some((button) => button.target === target));
    const covered = isSettled ? [] : await image.coveredIcons(element.icon, buttons.map(({ box }) => box));
    if (covered.length > 0) fits = toCandidates(covered.map((box) => ({ box })));
  }
  if (fits.length === 0 && element.text !== undefined && !(element.icon ?? element.colour)) {
    fits = toCandidates(await findMatches(image, element, { where: isNearby }));
    // A border or an underline can keep words from being found as a phrase, so each control is read by itself.
    if (fits.length === 0) {
      const items = element.exact ? [] : (targeting.items?.(image, controls) ?? []);
      const nearby = [...controls, ...items].filter((candidate) => atAnchors([candidate]).length > 0);
      fits = atAnchors(await withCaption(image, nearby, element));
    }
  }
  if (asked === 'every') fits.sort((a, b) => readingOrder(a.box, b.box));
  return [...new Set(fits.map(({ target }) => target))];
}

async function readVisibleValue(
  image: ImageAnalysis,
  targeting: Targeting,
  query: ValueQuery,
): Promise<VisibleValue | undefined> {
  const controls = (): Candidate[] => targeting.controls(image, 'field');
  const value = await readValue(image, query, (box) => controlAround(controls(), box)?.box);
  if (!value?.cutBy) return value && { text: value.text };
  return { text: value.text, cutBy: value.cutBy, target: targeting.point(image, centre(value.box)) };
}

/** Routes and repeats ask the same questions of the very same image, and an answer depends on nothing else. */
const answers = new Map<string, Promise<unknown>>();

/** The image is decoded only once a question needs it. */
export function imageReader(data: Buffer, targeting: Targeting): Reader {
  let analysis: Promise<ImageAnalysis> | undefined;
  let digest: string | undefined;
  function cached<T>(question: unknown[], work: (image: ImageAnalysis) => Promise<T>): Promise<T> {
    digest ??= createHash('sha1').update(data).digest('base64');
    const key = JSON.stringify([digest, targeting.hasMarks, ...question]);
    const answer = answers.get(key) ?? (analysis ??= analyseImage(data, targeting.hasMarks)).then(work);
    if (answers.size >= MOST_CACHED) answers.clear();
    answers.set(key, answer);
    return answer as Promise<T>;
  }
  const targetsOf = (element: ElementQuery, purpose: Purpose): Promise<string[]> =>
    cached(['locate', element, purpose], (image) => findTargets(image, targeting, element, purpose));
  const areTwins = ({ icon, colour, nth }: ElementQuery, targets: string[]): boolean =>
    targets.length > 1 && (icon ?? colour) !== undefined && nth === undefined;

  return {
    async locate(element, purpose) {
      const targets = await targetsOf(element, purpose);
      return purpose !== 'every' && areTwins(element, targets) ? [] : targets;
    },
    async twins(element) {
      const targets = await targetsOf(element, 'any');
      return areTwins(element, targets) ? targets : [];
    },
    read: (query) => cached(['read', query], (image) => readVisibleValue(image, targeting, query)),
    list: (query) => cached(['list', query], (image) => readList(image, query)),
    sees: (words) => cached(['sees', words], async (image) => (await image.find(words)).length > 0),
    slide: (slider, value) =>
      cached(['slide', slider, value], async (image) => {
        const point = await pointOnSlider(image, slider, value);
        const target = point && targeting.point(image, point);
        return target === undefined ? undefined : { verb: 'click', targets: [target] };
      }),
  };
}
