import { scaled } from '../../base/geometry.js';
import { readCaption } from './captions.js';
import { findPhrases, readAll } from './find.js';
import { findIcons } from './icons.js';
import { findLinks } from './links.js';
import { type Guess, guessInk } from './ocr.js';
import { findOutlines, withoutOutlines } from './outlines.js';
import { findBars, findPatches } from './patches.js';
import { type Blob, decode, inkIn, type Raster } from './raster.js';
import { readMarks } from './read-marks.js';
import { roleAt } from './roles.js';
import { measureScale, rescale } from './scale.js';
import { iconBoxes, phraseBoxes, strokesIn } from './shapes.js';
import type { SeenMark, Sight, UnreadPhrase } from './sight.js';
import { findTracks } from './tracks.js';

export { closeReader } from './ocr.js';

function once<T>(work: () => T): () => T {
  let done: T | undefined;
  return () => (done ??= work());
}

function sightOf(raster: Raster, marks: SeenMark[] | undefined, scale: number, traced?: Blob[]): Sight {
  const strokes = once(() => traced ?? strokesIn(raster));
  const outlines = once(() => findOutlines(raster));
  const words = once(() => (marks ? raster : withoutOutlines(raster, outlines())));
  const unread = once((): UnreadPhrase[] =>
    phraseBoxes(words(), marks ? strokes() : strokesIn(words())).map((box) => {
      const guess = once((): Promise<Guess> => guessInk(inkIn(words(), box), box));
      return { box, guess, read: () => guess().then(({ text, sound }) => (sound ? text : '')) };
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
    unread,
    phrases: () => readAll(unread()),
    find: (words) => findPhrases(unread(), words),
    icons: (name) => findIcons(raster, iconBoxes(strokes()), name),
    patches: (colour) => findPatches(raster, colour),
    caption: (box) => readCaption(words(), box),
    roleAt: (box) => roleAt(raster, box),
    bars: () => findBars(raster),
  };
}

/** What an image shows, from its pixels alone. Marks are read at once, and words when they are asked for. */
export async function see(image: Buffer, hasMarks = true): Promise<Sight> {
  const raster = await decode(image, hasMarks);
  // Badges have one size, whatever the page's.
  const marks = hasMarks ? await readMarks(raster) : undefined;
  const strokes = strokesIn(raster);
  const scale = measureScale(raster, phraseBoxes(raster, strokes));
  if (scale === 1) return sightOf(raster, marks, scale, strokes);
  const moved = marks?.map(({ id, box }) => ({ id, box: scaled(box, 1 / scale) }));
  return sightOf(await rescale(raster, scale), moved, scale);
}
