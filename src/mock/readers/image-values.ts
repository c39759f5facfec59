// Reads values off an image by where they stand: after a label, in a table's cell, at a chart's bar, or at the ends
// of a slider.
import { type Box, centre, type Point } from '../../base/geometry.js';
import type { ElementQuery, Landmark, ListQuery, ValueQuery } from '../solution.js';
import type { ImageAnalysis } from '../vision/analyse.js';
import { recognise } from '../vision/ocr.js';
import { type FindOptions, type Phrase, readText } from '../vision/phrases.js';
import { textAfter } from '../words.js';
import { gap, inColumn, isRightOf, isUnder, nearestFirst, onRow } from './layout.js';
import type { VisibleValue } from './reader.js';

/** All in pixels. How far a label may stand from the end of a slider's track, and how wide it may be. */
const END_LABEL_REACH = 64;
const LONGEST_END_LABEL = 96;
/** How far apart the edges of a heading and its cell may be. */
const ALIGNED = 3;
/** How far a tooltip may stand from what it explains. */
const TOOLTIP_REACH = 64;
/** Text that a field cuts off may end this far before the padding, where a letter or a space begins. */
const CUT_SLACK = 4;
/** A link fills its box with less padding than this. */
const LEAST_PADDING = 3;
/** A value with fewer characters fills its field only if the field was made for it. */
const SHORTEST_CUT_VALUE = 12;
const ELLIPSIS = /\s*\.{2,}$/;

export async function findLandmarks(
  image: ImageAnalysis,
  landmark: Landmark,
  options: FindOptions = {},
): Promise<Box[]> {
  return typeof landmark === 'string'
    ? (await image.find(landmark, options)).map(({ box }) => box)
    : image.patches(landmark.colour).filter(options.where ?? Boolean);
}

/** The nearest readable phrase that stands to `origin` as `fits` says. */
async function nearestPhrase(
  image: ImageAnalysis,
  origin: Box | undefined,
  fits: (box: Box, origin: Box) => boolean,
): Promise<Phrase | undefined> {
  if (!origin) return undefined;
  const fitting = image.textBoxes().filter(({ box }) => fits(box, origin));
  for (const textBox of nearestFirst(fitting, origin)) {
    const text = await readText(textBox);
    if (text) return { text, box: textBox.box };
  }
  return undefined;
}

/** How many of the phrases on one line share their left or right edge with a phrase on another. */
function columnsShared(image: ImageAnalysis, upper: Box, lower: Box): number {
  const [above = [], below = []] = [upper, lower].map((line) =>
    image.textBoxes().filter(({ box }) => onRow(box, line)),
  );
  const linesUp = (a: Box, b: Box): boolean =>
    Math.min(Math.abs(a.x - b.x), Math.abs(a.x + a.width - b.x - b.width)) <= ALIGNED;
  return below.filter((cell) => above.some(({ box }) => linesUp(box, cell.box))).length;
}

/** The cells under a heading, from the top, of the rows that have a landmark. */
async function findCells(
  image: ImageAnalysis,
  column: string,
  row: Landmark,
  except?: Landmark,
): Promise<Phrase[]> {
  const headings = (await image.find(column)).map(({ box }) => box);
  if (headings.length === 0) return [];
  const where = (box: Box): boolean => headings.some((heading) => box.y > centre(heading).y);
  const excepted = except === undefined ? [] : await findLandmarks(image, except, { where });
  const landmarks = (await findLandmarks(image, row, { where })).filter(
    (box) => !excepted.some((other) => onRow(box, other)),
  );
  const cells: Phrase[] = [];
  for (const landmark of landmarks.sort((a, b) => a.y - b.y)) {
    // The same word may also be a filter's label, but only the table's own headings line up with the row.
    const [heading] = headings
      .filter((box) => landmark.y > centre(box).y)
      .sort((a, b) => columnsShared(image, b, landmark) - columnsShared(image, a, landmark));
    const cell = await nearestPhrase(
      image,
      landmark,
      (box) => onRow(box, landmark) && inColumn(box, heading!),
    );
    if (cell) cells.push(cell);
  }
  return cells;
}

async function findValue(image: ImageAnalysis, query: ValueQuery): Promise<Phrase | undefined> {
  if ('after' in query) {
    const [label] = await image.find(query.after);
    const rest = label && textAfter(label.text, query.after);
    if (rest) return { text: rest, box: label.box };
    return (await nearestPhrase(image, label?.box, isRightOf)) ?? nearestPhrase(image, label?.box, isUnder);
  }
  if ('row' in query) return (await findCells(image, query.column, query.row))[0];
  if ('bar' in query) {
    const byHeight = image.bars().toSorted((a, b) => a.height - b.height);
    const bar = byHeight.at(query.bar === 'tallest' ? -1 : 0);
    return nearestPhrase(
      image,
      bar,
      (box, origin) => isUnder(box, origin) && box.y >= origin.y + origin.height,
    );
  }
  const [label] = await image.find(query.aboveBar);
  const bar = label && image.bars().find((box) => isUnder(label.box, box));
  return nearestPhrase(image, bar, (box, origin) => isUnder(origin, box));
}

/** The whole of a value that ends in an ellipsis, if a tooltip near it shows that. */
async function readTooltip(image: ImageAnalysis, cut: Phrase): Promise<Phrase | undefined> {
  const start = cut.text.replace(ELLIPSIS, '').slice(0, -1);
  for (const textBox of image.textBoxes()) {
    const { box } = textBox;
    const text =
      gap(box, cut.box) <= TOOLTIP_REACH && box.width > cut.box.width ? await readText(textBox) : '';
    if (text.startsWith(start) && !ELLIPSIS.test(text)) return { text, box };
  }
  return undefined;
}

/** Whether text comes as close to a field's right edge as its padding allows, going by the padding on the left. */
function fillsField({ text, box }: Phrase, field: Box): boolean {
  const [left, right] = [box.x - field.x, field.x + field.width - box.x - box.width];
  return (
    text.length >= SHORTEST_CUT_VALUE &&
    right <= left + CUT_SLACK &&
    left >= LEAST_PADDING &&
    left < field.height
  );
}

/** A value, where it is, and whether it is cut off. `controlAround` gives the box of the control that a box is on. */
export async function readValue(
  image: ImageAnalysis,
  query: ValueQuery,
  controlAround: (box: Box) => Box | undefined,
): Promise<(Phrase & Pick<VisibleValue, 'cutBy'>) | undefined> {
  const value = await findValue(image, query);
  if (!value) return undefined;
  if (ELLIPSIS.test(value.text)) return (await readTooltip(image, value)) ?? { ...value, cutBy: 'ellipsis' };
  const field = 'after' in query && controlAround(value.box);
  // A link or a button also fills its box, and a click on one would do something.
  const isCut = field && fillsField(value, field) && image.roleAt(field) === 'textbox';
  return isCut ? { ...value, cutBy: 'field' } : value;
}

export async function readList(image: ImageAnalysis, { column, rows, except }: ListQuery): Promise<string[]> {
  return [...new Set((await findCells(image, column, rows, except)).map(({ text }) => text))];
}

/** The number written beside or under the end of a track. */
async function numberAtEnd(image: ImageAnalysis, end: Box, outwards: 1 | -1): Promise<number | undefined> {
  const near = image
    .textBoxes()
    .filter(({ box }) => gap(box, end) <= END_LABEL_REACH && box.width <= LONGEST_END_LABEL);
  const beside = near.filter(({ box }) => onRow(box, end) && (box.x - end.x) * outwards > 0);
  const [label] = nearestFirst(
    beside.length > 0 ? beside : near.filter(({ box }) => box.y > centre(end).y),
    end,
  );
  const text = label ? (await recognise(label.ink(), label.box)).text : '';
  const figure = /-?\d+(\.\d+)?/.exec(text.replaceAll(',', '').replace(/^o\b/i, '0'));
  return figure ? Number(figure[0]) : undefined;
}

/** The track of the slider with this label, or of the first slider. */
async function findTrack(image: ImageAnalysis, label: string | undefined): Promise<Box | undefined> {
  const tracks = image.tracks().map((box) => ({ box }));
  if (label === undefined || tracks.length === 0) return tracks[0]?.box;
  return (await image.find(label)).flatMap(({ box: words }) => {
    const beside = tracks.filter(({ box }) => isRightOf(box, words));
    const under = tracks.filter(({ box }) => isUnder({ ...box, x: words.x }, words));
    return [...nearestFirst(beside, words), ...nearestFirst(under, words)];
  })[0]?.box;
}

/** Where a value lies on a slider, going by the numbers at its ends. */
export async function pointOnSlider(
  image: ImageAnalysis,
  slider: ElementQuery,
  value: string,
): Promise<Point | undefined> {
  const track = await findTrack(image, slider.text);
  if (!track) return undefined;
  const least = await numberAtEnd(image, { ...track, width: 0 }, -1);
  const most = await numberAtEnd(image, { ...track, x: track.x + track.width, width: 0 }, 1);
  if (least === undefined || most === undefined) return undefined;
  const share = (Number(value) - least) / (most - least);
  return share >= 0 && share <= 1 ? { x: track.x + share * track.width, y: centre(track).y } : undefined;
}
