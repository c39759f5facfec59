import { readCaption } from './captions.js';
import { findPhrases, readAll } from './find.js';
import { findIcons } from './icons.js';
import { findLinks } from './links.js';
import { type Guess, guessInk } from './ocr.js';
import { findOutlines, withoutOutlines } from './outlines.js';
import { findBars, findPatches } from './patches.js';
import { decode, inkIn } from './raster.js';
import { readMarks } from './read-marks.js';
import { roleAt } from './roles.js';
import { iconBoxes, phraseBoxes, strokesIn } from './shapes.js';
import type { Sight, UnreadPhrase } from './sight.js';
import { findTracks } from './tracks.js';

export { closeReader } from './ocr.js';

function once<T>(work: () => T): () => T {
  let done: T | undefined;
  return () => (done ??= work());
}

/** What an image shows, from its pixels alone. Marks are read at once, and the rest when it is asked for. */
export async function see(image: Buffer, hasMarks = true): Promise<Sight> {
  const raster = await decode(image, hasMarks);
  const marks = hasMarks ? await readMarks(raster) : [];
  const strokes = once(() => strokesIn(raster));
  const outlines = once(() => findOutlines(raster));
  const words = once(() => (hasMarks ? raster : withoutOutlines(raster, outlines())));
  const unread = once((): UnreadPhrase[] => {
    return phraseBoxes(words(), hasMarks ? strokes() : strokesIn(words())).map((box) => {
      const guess = once((): Promise<Guess> => guessInk(inkIn(words(), box), box));
      return { box, guess, read: () => guess().then(({ text, sound }) => (sound ? text : '')) };
    });
  });
  return {
    width: raster.width,
    height: raster.height,
    marks,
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
