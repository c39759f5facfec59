// What the readers of marked and of plain screenshots share. They differ in how they name what they find.
import { createHash } from 'node:crypto';
import { area, type Box, type Point } from '../../base/geometry.js';
import { anchorsOf, placeOnSlider, read } from './image-readings.js';
import { belongingTo, gap, holder, isRightOf, isUnder, nearestFirst, onRow } from './layout.js';
import { partOf } from '../vision/find.js';
import { see } from '../vision/see.js';
import type { Sight } from '../vision/sight.js';
import type { Reader } from './reader.js';
import type { Thing } from '../solution.js';
import { looksLike } from '../words.js';

/** A control larger than this, in pixels, is a canvas or a pane, and what is in it needs a point. */
const SURFACE = 60_000;
/** How far a checkbox stands from its label. */
const BESIDE = 24;
const TALLEST_BUTTON = 44;
const MOST_REMEMBERED = 20_000;

export type Kind = Parameters<Reader['locate']>[1];

export interface Seen {
  box: Box;
  target: string;
}

/** Words, an icon or a colour. Where the words are only a part of a phrase, `part` is about where. */
export interface Drawn {
  box: Box;
  part?: Box;
}

export interface Naming {
  hasMarks: boolean;
  /** The controls in view, in the order of the page. */
  controls(sight: Sight, kind: Kind): Seen[];
  /** The targets for what was found, best first. */
  name(sight: Sight, found: Drawn[], controls: Seen[], thing: Thing, kind: Kind): Seen[];
  /** What may be a control of its own within one that was seen, such as an item of a menu. */
  items?(sight: Sight, controls: Seen[]): Seen[];
  point(sight: Sight, point: Point): string | undefined;
}

/** The control round `box`, unless it is a whole surface. */
export function controlRound(controls: Seen[], box: Box): Seen | undefined {
  const round = holder(controls, box);
  return round && area(round.box) < SURFACE ? round : undefined;
}

const LABELS: Record<Kind, (box: Box, label: Box) => boolean> = {
  field: (box, label) => isUnder(box, label) || isRightOf(box, label),
  any: (box, label) => onRow(box, label) && gap(box, label) <= BESIDE,
  // A column is no control, so a card is dropped on what lies under its heading.
  place: isUnder,
};

/** The control that the words at `label` stand over or beside. */
export function controlLabelled(controls: Seen[], label: Box, kind: Kind): Seen | undefined {
  const round = holder(controls, label);
  const labelled = controls.filter(({ box }) => box !== round?.box && LABELS[kind](box, label));
  // Between two columns of checkboxes, a label belongs to the one before it.
  const before = labelled.filter(({ box }) => kind === 'any' && box.x < label.x);
  return nearestFirst(before.length > 0 ? before : labelled, label)[0];
}

/** The controls round these very words. */
async function captioned(sight: Sight, controls: Seen[], { text = '', exact }: Thing): Promise<Seen[]> {
  const captions = await Promise.all(controls.map(async ({ box }) => (await sight.caption(box))?.text ?? ''));
  const same = controls.filter((_, index) => captions[index] === text);
  // An arrow or a border after the words reads as one more letter.
  const fits = (caption: string): boolean =>
    exact
      ? looksLike(caption, text) && caption[0] === text[0]
      : looksLike(caption, text) ||
        (text.length > 3 && /[^\d]$/.test(caption) && looksLike(caption.slice(0, -1), text));
  return same.length > 0 ? same : controls.filter((_, index) => fits(captions[index]!));
}

/** Nothing, for a thing that is known only by its role or its place. */
async function drawnAs(sight: Sight, { text, icon, colour, exact }: Thing): Promise<Drawn[] | undefined> {
  if (icon !== undefined) return (await sight.icons(icon)).map((box) => ({ box }));
  if (colour !== undefined) return sight.patches(colour).map((box) => ({ box }));
  if (text === undefined) return undefined;
  const phrases = exact ? [] : await sight.find(text);
  return phrases.map((phrase) => ({ box: phrase.box, part: partOf(phrase, text) }));
}

/** Words share a row with whatever their button does. */
function asTallAsItsButton(controls: Seen[], box: Box): Box {
  const round = controlRound(controls, box)?.box;
  return round && round.height <= TALLEST_BUTTON ? { ...box, y: round.y, height: round.height } : box;
}

async function locate(sight: Sight, naming: Naming, thing: Thing, asked: Kind): Promise<string[]> {
  const anchors = thing.near === undefined ? undefined : await anchorsOf(sight, thing.near);
  if (anchors?.length === 0) return [];
  const kind = thing.role === 'textbox' ? 'field' : asked;
  const controls = naming
    .controls(sight, kind)
    .filter(({ box }) => !thing.role || sight.roleAt(box) === thing.role);
  const found = await drawnAs(sight, thing);
  const atAnchors = (seen: Seen[]): Seen[] => anchors?.flatMap((anchor) => belongingTo(seen, anchor)) ?? seen;
  const named = found ? naming.name(sight, found, controls, thing, kind) : controls;
  let fits = atAnchors(named.map(({ box, target }) => ({ box: asTallAsItsButton(controls, box), target })));
  // The words may have been read on every row but the one that counts.
  if (fits.length === 0 && thing.text !== undefined && !(thing.icon ?? thing.colour)) {
    const items = thing.exact ? [] : (naming.items?.(sight, controls) ?? []);
    const candidates = [...controls, ...items].filter((one) => atAnchors([one]).length > 0);
    fits = atAnchors(await captioned(sight, candidates, thing));
  }
  const targets = [...new Set(fits.map(({ target }) => target))];
  // Twin icons or colours leave nothing to choose by, and the reader does not guess.
  return targets.length > 1 && (thing.icon ?? thing.colour) ? [] : targets;
}

/** Routes and repeats ask the same of the very same image, and an answer depends on nothing else. */
const remembered = new Map<string, Promise<unknown>>();

/** Reads an image from its pixels, and only once it is asked to. */
export function imageReader(image: Buffer, naming: Naming): Reader {
  let seen: Promise<Sight> | undefined;
  let digest: string | undefined;
  function answer<T>(question: unknown[], look: (sight: Sight) => Promise<T>): Promise<T> {
    digest ??= createHash('sha1').update(image).digest('base64');
    const key = JSON.stringify([digest, naming.hasMarks, ...question]);
    const known = remembered.get(key) ?? (seen ??= see(image, naming.hasMarks)).then(look);
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(key, known);
    return known as Promise<T>;
  }
  return {
    locate: (thing, kind) => answer(['locate', thing, kind], (sight) => locate(sight, naming, thing, kind)),
    read: (reading) => answer(['read', reading], (sight) => read(sight, reading)),
    sees: (words) => answer(['sees', words], async (sight) => (await sight.find(words)).length > 0),
    slide: (thing, value) =>
      answer(['slide', thing, value], async (sight) => {
        const place = await placeOnSlider(sight, thing, value);
        const target = place && naming.point(sight, place);
        return target === undefined ? undefined : { verb: 'click', targets: [target] };
      }),
  };
}
