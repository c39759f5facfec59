// Reads values off an image: what follows a label, a table's cell, a chart's bars and a slider's scale.
import { type Box, centre, type Point } from '../../base/geometry.js';
import { gap, inColumn, isRightOf, isUnder, nearestFirst, onRow } from './layout.js';
import type { Sight } from '../vision/sight.js';
import type { Reading, Thing } from '../solution.js';
import { after } from '../words.js';

/** How far from the end of a slider's track its label may stand. */
const END_LABEL_REACH = 64;
const LONGEST_END_LABEL = 96;

export async function anchorsOf(sight: Sight, near: NonNullable<Thing['near']>): Promise<Box[]> {
  return typeof near === 'string'
    ? (await sight.find(near)).map(({ box }) => box)
    : sight.patches(near.colour);
}

export async function read(sight: Sight, reading: Reading): Promise<string | undefined> {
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

/** The number written beside or under the end of a track. */
async function endLabel(sight: Sight, end: Box, outwards: 1 | -1): Promise<number | undefined> {
  const near = sight
    .unread()
    .filter(({ box }) => gap(box, end) <= END_LABEL_REACH && box.width <= LONGEST_END_LABEL);
  const beside = near.filter(({ box }) => onRow(box, end) && (box.x - end.x) * outwards > 0);
  const [label] = nearestFirst(
    beside.length > 0 ? beside : near.filter(({ box }) => box.y > centre(end).y),
    end,
  );
  const text = (await label?.guess())?.text ?? '';
  const figure = /-?\d+(\.\d+)?/.exec(text.replaceAll(',', '').replace(/^o\b/i, '0'));
  return figure ? Number(figure[0]) : undefined;
}

/** Where a value lies on the slider with this label, going by the numbers at its ends. */
export async function placeOnSlider(
  sight: Sight,
  { text }: Thing,
  value: string,
): Promise<Point | undefined> {
  const tracks = sight.tracks().map((box) => ({ box }));
  const labels = text === undefined || tracks.length === 0 ? [] : await sight.find(text);
  const [{ box: track } = {}] =
    text === undefined
      ? tracks
      : labels.flatMap(({ box: label }) => [
          ...nearestFirst(
            tracks.filter(({ box }) => isRightOf(box, label)),
            label,
          ),
          ...nearestFirst(
            tracks.filter(({ box }) => isUnder({ ...box, x: label.x }, label)),
            label,
          ),
        ]);
  if (!track) return undefined;
  const least = await endLabel(sight, { ...track, width: 0 }, -1);
  const most = await endLabel(sight, { ...track, x: track.x + track.width, width: 0 }, 1);
  if (least === undefined || most === undefined) return undefined;
  const share = (Number(value) - least) / (most - least);
  return share >= 0 && share <= 1 ? { x: track.x + share * track.width, y: centre(track).y } : undefined;
}
