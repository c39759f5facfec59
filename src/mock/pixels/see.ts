import { readCaption } from './captions.js';
import { findPhrases, readAll } from './find.js';
import { findIcons } from './icons.js';
import { type Guess, guessInk } from './ocr.js';
import { findBars, findPatches } from './patches.js';
import { type Blob, decode, inkIn } from './raster.js';
import { readMarks } from './read-marks.js';
import { roleAt } from './roles.js';
import { iconBoxes, phraseBoxes, strokesIn } from './shapes.js';
import type { Sight, UnreadPhrase } from './sight.js';

export { closeReader } from './ocr.js';

/** What an image shows, from its pixels alone. Marks are read at once, and the rest when it is asked for. */
export async function see(image: Buffer): Promise<Sight> {
  const raster = await decode(image);
  const marks = await readMarks(raster);
  let traced: Blob[] | undefined;
  let cut: UnreadPhrase[] | undefined;
  const strokes = (): Blob[] => (traced ??= strokesIn(raster));
  const unread = (): UnreadPhrase[] =>
    (cut ??= phraseBoxes(raster, strokes()).map((box) => {
      let guessed: Promise<Guess> | undefined;
      const guess = (): Promise<Guess> => (guessed ??= guessInk(inkIn(raster, box), box));
      return { box, guess, read: () => guess().then(({ text, sound }) => (sound ? text : '')) };
    }));
  return {
    width: raster.width,
    height: raster.height,
    marks,
    unread,
    phrases: () => readAll(unread()),
    find: (words) => findPhrases(unread(), words),
    icons: (name) => findIcons(raster, iconBoxes(strokes()), name),
    patches: (colour) => findPatches(raster, colour),
    caption: (box) => readCaption(raster, box),
    roleAt: (box) => roleAt(raster, box),
    bars: () => findBars(raster),
  };
}
