// The one rule for when an earlier reply answers a request, in a replay, after --resume, and after a lost browser or
// worker: at the same step of the same episode, the text is the same and the images look the same.
import type { Size } from '../../base/geometry.js';
import type { Image } from '../model.js';
import { allTexts, hasBytes, imagesOf, type ModelRequest } from '../request.js';

export interface EarlierImage extends Size {
  data: Buffer;
  /** Where it is stored, to name in a message. */
  file?: string;
}

/** What the first texts of a request are called in a message. */
const TEXT_NAMES = ['instructions', 'prompt'];

/** The first line that differs, shown from a little before the place. */
function lineDifference(name: string, earlier: string, now: string): string {
  const [linesBefore, linesNow] = [earlier.split('\n'), now.split('\n')];
  let line = 0;
  while (linesBefore[line] === linesNow[line]) line++;
  const [was, is] = [linesBefore[line], linesNow[line]];
  let column = 0;
  while (was && was[column] === is?.[column]) column++;
  const show = (text?: string): string =>
    text === undefined ? 'absent' : JSON.stringify(text.slice(Math.max(0, column - 40), column + 80));
  return `line ${line + 1} of the ${name} was ${show(was)} and is now ${show(is)}`;
}

/** Says where the request's text differs from the earlier text, if it does. */
export function textDifference(earlier: string[], request: ModelRequest): string | undefined {
  const now = allTexts(request);
  for (let index = 0; index < Math.max(earlier.length, now.length); index++) {
    const [was = '', is = ''] = [earlier[index], now[index]];
    if (was !== is) return lineDifference(TEXT_NAMES[index] ?? `request's text ${index + 1}`, was, is);
  }
  return undefined;
}

async function differenceOfPair(was?: EarlierImage, is?: Image): Promise<string | undefined> {
  if (!was) return 'it had no image and now has one';
  if (!is) return 'it had an image and now has none';
  if (was.width !== is.width || was.height !== is.height)
    return `the image was ${was.width}×${was.height} and is now ${is.width}×${is.height}`;
  // Loaded late, since sharp is slow to load and most runs compare no image.
  const { imageDifference } = await import('./image-difference.js');
  const place = await imageDifference(was.data, is.data);
  return place && `the image differs from ${was.file ?? 'the earlier one'} near (${place.x}, ${place.y})`;
}

/** Says how the request's images differ from the earlier ones, if by more than rendering and compression explain. */
export async function imagesDifference(
  earlier: EarlierImage[],
  request: ModelRequest,
): Promise<string | undefined> {
  const now = imagesOf(request).filter(hasBytes);
  for (let index = 0; index < Math.max(earlier.length, now.length); index++) {
    const difference = await differenceOfPair(earlier[index], now[index]);
    if (difference) return difference;
  }
  return undefined;
}
