// What can be told from an image's pixels alone: marks, words, icons, colours, outlines and bars.
//
//   const image = await analyseImage(screenshot);
//   image.marks;                 // [{ id: 1, box }, …]
//   await image.find('Save');    // [{ text: 'Save', box }]
//
// Marks are read at once. All else is worked out when it is first asked for, because OCR is what costs time.
import { type Box, scaled, type Size } from '../../base/geometry.js';
import type { Colour, Role } from '../solution.js';
import { readCaption } from './captions.js';
import { findLinks, findTracks, hasBorder, roleAt } from './controls.js';
import { findCoveredIcons, findIcons } from './icons.js';
import type { OcrResult } from './ocr.js';
import { findOutlines, withoutOutlines } from './outlines.js';
import { findBars, findPatches } from './patches.js';
import { type FindOptions, findPhrases, type Phrase, type TextBox } from './phrases.js';
import { contrastIn, decode, inkIn, type PixelGroup, type Raster, withoutCaret } from './raster.js';
import { type DetectedMark, readMarks } from './read-marks.js';
import { measureScale, rescale } from './scale.js';
import { iconBoxes, phraseBoxes, strokesIn } from './shapes.js';

export interface ImageAnalysis extends Size {
  /** Multiply a box by this to get the image's own pixels. It is 1 unless the letters are very large or small. */
  scale: number;
  marks: DetectedMark[];
  /** What is drawn as a field, button, checkbox or card, in a screenshot with no marks. */
  outlines(): Box[];
  /** Blue, underlined words. */
  links(): Box[];
  /** For each slider, the stretch that the middle of its thumb travels. */
  tracks(): Box[];
  /** Runs of words on one line, split at wide gaps, top to bottom. Badges are not among them. */
  textBoxes(): TextBox[];
  /** The phrases that say just these words or, failing them, that include them. */
  find(words: string, options?: FindOptions): Promise<Phrase[]>;
  /** Where a Lucide icon is drawn. */
  icons(name: string, where?: (box: Box) => boolean): Promise<Box[]>;
  /** Those of some marked buttons that show a part of the icon beside a badge. */
  coveredIcons(name: string, buttons: Box[]): Promise<Box[]>;
  /** Solid patches of a colour: dots, swatches, filled buttons. Marks are not among them. */
  patches(colour: Colour): Box[];
  /** What a control's box seems to say, if it is the size of a link or a button. */
  caption(box: Box): Promise<OcrResult | undefined>;
  /** The difference between the lightest and the darkest pixel of a box, from 0 to 255. */
  contrast(box: Box): number;
  /** The kind of control that a box holds, if it looks like one of the browser's own. */
  roleAt(box: Box): Role | undefined;
  /** Whether a line runs down both sides of a box, as it does round a field or a button. */
  hasBorder(box: Box): boolean;
  /** The bars of a column chart, left to right. */
  bars(): Box[];
}

function once<T>(work: () => T): () => T {
  let done: T | undefined;
  return () => (done ??= work());
}

function analyseRaster(
  raster: Raster,
  marks: DetectedMark[] | undefined,
  scale: number,
  known?: { strokes: PixelGroup[]; phrases: Box[] },
): ImageAnalysis {
  const strokes = once(() => known?.strokes ?? strokesIn(raster));
  const outlines = once(() => findOutlines(raster, strokes()));
  const textLayer = once(() => (marks ? raster : withoutOutlines(raster, outlines())));
  const phrases = (): Box[] =>
    marks
      ? (known?.phrases ?? phraseBoxes(raster, strokes()))
      : phraseBoxes(textLayer(), strokesIn(textLayer()));
  const textBoxes = once((): TextBox[] =>
    phrases().map((box) => {
      return { box, ink: once(() => withoutCaret(inkIn(textLayer(), box), box)) };
    }),
  );
  return {
    width: raster.width,
    height: raster.height,
    scale,
    marks: marks ?? [],
    outlines: () => outlines().map(({ box }) => box),
    links: once(() => findLinks(raster)),
    tracks: () => findTracks(raster, strokes()),
    textBoxes,
    find: (words, options) => findPhrases(textBoxes(), words, options),
    coveredIcons: (name, buttons) => findCoveredIcons(raster, buttons, name),
    icons: (name, where = () => true) => findIcons(raster, iconBoxes(strokes()).filter(where), name),
    patches: (colour) => findPatches(raster, colour),
    caption: (box) => readCaption(textLayer(), box),
    contrast: (box) => contrastIn(raster, box),
    roleAt: (box) => roleAt(raster, box),
    hasBorder: (box) => hasBorder(raster, box),
    bars: () => findBars(raster),
  };
}

export async function analyseImage(image: Buffer, hasMarks = true): Promise<ImageAnalysis> {
  const raster = await decode(image, hasMarks);
  // Badges are the same size on every page, so they are read before any rescaling.
  const marks = hasMarks ? await readMarks(raster) : undefined;
  const strokes = strokesIn(raster);
  const phrases = phraseBoxes(raster, strokes);
  const scale = measureScale(raster, phrases);
  if (scale === 1) return analyseRaster(raster, marks, scale, { strokes, phrases });
  const moved = marks?.map(({ id, box }) => ({ id, box: scaled(box, 1 / scale) }));
  return analyseRaster(await rescale(raster, scale), moved, scale);
}
