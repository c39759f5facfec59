import { area, type Box, centre } from '../geometry.js';
import { belongingTo, gap, holder, inColumn, isRightOf, isUnder, nearestFirst, onRow } from './layout.js';
import { see } from './pixels/see.js';
import type { SeenMark, Sight } from './pixels/sight.js';
import type { Reader } from './reader.js';
import type { Reading, Thing } from './solution.js';
import { after, looksLike } from './words.js';

/** A mark larger than this, in pixels, is round a canvas or a pane, and what is in it needs a point. */
const SURFACE = 60_000;
/** How far a checkbox stands from its label. */
const BESIDE = 24;

interface Seen {
  box: Box;
  target: string;
}

async function anchorsOf(sight: Sight, near: NonNullable<Thing['near']>): Promise<Box[]> {
  return typeof near === 'string'
    ? (await sight.find(near)).map(({ box }) => box)
    : sight.patches(near.colour);
}

async function boxesOf(sight: Sight, { text, icon, colour }: Thing, marks: SeenMark[]): Promise<Box[]> {
  if (icon !== undefined) return sight.icons(icon);
  if (colour !== undefined) return sight.patches(colour);
  return (text === undefined ? marks : await sight.find(text)).map(({ box }) => box);
}

/** The target for something seen at `box`: the mark round it, or the mark that it labels. */
function targetAt(marks: SeenMark[], box: Box, kind: 'field' | 'any'): string | undefined {
  const round = holder(marks, box);
  if (round && area(round.box) < SURFACE) return String(round.id);
  const labelled = marks.filter((mark) =>
    kind === 'field'
      ? isUnder(mark.box, box) || isRightOf(mark.box, box)
      : onRow(mark.box, box) && gap(mark.box, box) <= BESIDE,
  );
  const others = labelled.filter((mark) => mark !== round);
  // Between two columns of checkboxes, a label belongs to the one before it.
  const before = others.filter((mark) => kind === 'any' && mark.box.x < box.x);
  const [nearest] = nearestFirst(before.length > 0 ? before : others, box);
  if (nearest) return String(nearest.id);
  if (!round || kind === 'field') return undefined;
  const { x, y } = centre(box);
  const share = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;
  return `${round.id}, ${share(x - round.box.x, round.box.width)}, ${share(y - round.box.y, round.box.height)}`;
}

/** The marks round these very words. */
async function captioned(sight: Sight, marks: SeenMark[], { text = '', exact }: Thing): Promise<Seen[]> {
  const captions = await Promise.all(marks.map(async ({ box }) => (await sight.caption(box))?.text ?? ''));
  const same = marks.filter((_, index) => captions[index] === text);
  // An arrow or a border after the words reads as one more letter.
  const fits = (caption: string): boolean =>
    exact
      ? looksLike(caption, text) && caption[0] === text[0]
      : looksLike(caption, text) ||
        (text.length > 3 && /[^\d]$/.test(caption) && looksLike(caption.slice(0, -1), text));
  const alike = marks.filter((_, index) => fits(captions[index]!));
  return (same.length > 0 ? same : alike).map(({ id, box }) => ({ box, target: String(id) }));
}

async function locate(sight: Sight, thing: Thing, kind: 'field' | 'any'): Promise<string[]> {
  const anchors = thing.near === undefined ? undefined : await anchorsOf(sight, thing.near);
  if (anchors?.length === 0) return [];
  const marks = sight.marks.filter(({ box }) => !thing.role || sight.roleAt(box) === thing.role);
  let seen = (thing.exact ? [] : await boxesOf(sight, thing, marks)).flatMap((box) => {
    const target = targetAt(marks, box, thing.role === 'textbox' ? 'field' : kind);
    return target === undefined ? [] : { box, target };
  });
  if (seen.length === 0 && thing.text !== undefined && !(thing.icon ?? thing.colour))
    seen = await captioned(sight, marks, thing);
  const fits = anchors ? anchors.flatMap((anchor) => belongingTo(seen, anchor)) : seen;
  const targets = [...new Set(fits.map(({ target }) => target))];
  // Twin icons or colours leave nothing to choose by, and the reader does not guess.
  return targets.length > 1 && (thing.icon ?? thing.colour) ? [] : targets;
}

async function read(sight: Sight, reading: Reading): Promise<string | undefined> {
  /** The nearest words that stand to `to` as `fits` says. */
  async function nearest(
    to: Box | undefined,
    fits: (box: Box, to: Box) => boolean,
  ): Promise<string | undefined> {
    for (const phrase of to
      ? nearestFirst(
          sight.unread().filter(({ box }) => fits(box, to)),
          to,
        )
      : []) {
      const text = await phrase.read();
      if (text) return text;
    }
    return undefined;
  }

  if ('after' in reading) {
    const [label] = await sight.find(reading.after);
    const own = label && after(label.text, reading.after);
    return own || (await nearest(label?.box, isRightOf)) || nearest(label?.box, isUnder);
  }
  if ('row' in reading) {
    const [heading] = await sight.find(reading.column);
    const row = heading && (await anchorsOf(sight, reading.row)).find(({ y }) => y > heading.box.y);
    return heading && nearest(row, (box, to) => onRow(box, to) && inColumn(box, heading.box));
  }
  if ('bar' in reading) {
    const bar = sight
      .bars()
      .toSorted((a, b) => a.height - b.height)
      .at(reading.bar === 'tallest' ? -1 : 0);
    return nearest(bar, (box, to) => isUnder(box, to) && box.y >= to.y + to.height);
  }
  const [label] = await sight.find(reading.aboveBar);
  const bar = label && sight.bars().find((box) => isUnder(label.box, box));
  return nearest(bar, (box, to) => isUnder(to, box));
}

/** Reads an image from its pixels, and only once it is asked to. */
export function pixelReader(image: Buffer): Reader {
  let seen: Promise<Sight> | undefined;
  const sight = (): Promise<Sight> => (seen ??= see(image));
  return {
    locate: async (thing, kind) => locate(await sight(), thing, kind),
    read: async (reading) => read(await sight(), reading),
    sees: async (words) => (await (await sight()).find(words)).length > 0,
  };
}
