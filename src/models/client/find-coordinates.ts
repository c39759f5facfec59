// Finds how a model writes a point, by showing it a dot and asking where that is. For a dot at (1100, 150) of 1280×800:
//
//   "1100, 150" is pixels      "859, 188" is thousandths      "188, 859" is thousandths with y first
//
// The convention that the model's name suggests is kept, unless both dots' answers agree on a different one.
import type { Point } from '../../base/geometry.js';
import { type Convention, CONVENTIONS, type Coordinates, fromSpace, spaceOf } from '../providers/points.js';
import { type ModelRequest, singleTurn } from '../request.js';

const SIZE = { width: 1280, height: 800 };
/** Chosen so that no answer could fit two conventions. */
const DOTS: Point[] = [
  { x: 1100, y: 150 },
  { x: 330, y: 690 },
];
const RADIUS = 14;
const TOLERANCE = 45;

async function dotRequest({ x, y }: Point): Promise<ModelRequest> {
  const { default: sharp } = await import('sharp');
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${SIZE.width}" height="${SIZE.height}">
    <rect width="100%" height="100%" fill="white"/><circle cx="${x}" cy="${y}" r="${RADIUS}" fill="red"/></svg>`;
  const data = await sharp(Buffer.from(svg)).jpeg().toBuffer();
  // No scale is stated, since the aim is to learn the one that the model was trained on.
  const question = 'Where would you click to hit the red dot?';
  return singleTurn('Answer with only the two coordinates of a point.', question, {
    ...SIZE,
    data,
    type: 'image/jpeg',
  });
}

/** The convention in which an answer, a point or a box, lies on the dot. */
export function conventionOf(answer: string, dot: Point): Convention | undefined {
  const said = answer.split('</think>').at(-1)!;
  const numbers = (said.match(/(?<![\w.])\d+(\.\d+)?/g) ?? []).map(Number);
  if (numbers.length !== 2 && numbers.length !== 4) return undefined;
  const [left = 0, top = 0, right = left, bottom = top] = numbers;
  const written = { x: (left + right) / 2, y: (top + bottom) / 2 };
  return CONVENTIONS.find((convention) => {
    const { x, y } = fromSpace(written, spaceOf(convention, SIZE), SIZE);
    return Math.hypot(x - dot.x, y - dot.y) <= TOLERANCE;
  });
}

/** `ask` gives a reply's text, which is empty if there was no reply. */
export async function findCoordinates(
  assumed: Coordinates,
  ask: (request: ModelRequest) => Promise<string>,
): Promise<Coordinates> {
  // At this size, the pixels of a resized image are too near to plain pixels to tell them apart.
  const agreeing = assumed === 'resized' ? 'pixels' : assumed;
  let found: Convention | undefined;
  for (const dot of DOTS) {
    const convention = conventionOf(await ask(await dotRequest(dot)), dot);
    if (!convention || convention === agreeing || convention !== (found ?? convention)) return assumed;
    found = convention;
  }
  return found!;
}
