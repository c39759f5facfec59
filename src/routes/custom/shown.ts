import { UsageError } from '../../base/errors.js';
import type { Image } from '../../models/model.js';
import type { Observation } from '../route.js';

const SHAPE = 'have it return text, or { text, image }';

/** Size and type are read from the bytes: tokens are counted from them, and a route may have resized its image. */
async function imageOf(given: unknown): Promise<Image | undefined> {
  const bytes = given instanceof Uint8Array ? given : (given as Partial<Image> | null)?.data;
  if (!(bytes instanceof Uint8Array) || bytes.length === 0) return undefined;
  const { default: sharp } = await import('sharp');
  const data = Buffer.from(bytes);
  const { format, width, height } =
    (await sharp(data)
      .metadata()
      .catch(() => undefined)) ?? {};
  return width && height && /^(png|jpeg|webp)$/.test(String(format))
    ? { data, type: `image/${format}`, width, height }
    : undefined;
}

/** What a user's `observe` returned, as an observation. */
export async function readShown(
  shown: unknown,
  route: string,
  images: 'never' | 'sometimes' | 'always',
): Promise<Observation> {
  const wrong = (what: string, fix = SHAPE): UsageError =>
    new UsageError(`The observe of route ${route} gave ${what}; ${fix}.`);
  const fields = typeof shown === 'string' ? { text: shown } : shown;
  if (typeof fields !== 'object' || fields === null)
    throw wrong(fields === undefined ? 'nothing' : JSON.stringify(fields));
  if (Array.isArray(fields)) throw wrong('a list');
  if (fields instanceof Uint8Array || 'data' in fields) throw wrong('a bare image');
  const { text = '', image: given, ...rest } = fields as Record<string, unknown>;
  const [unknownField] = Object.keys(rest);
  if (unknownField !== undefined) throw wrong(`the field ${JSON.stringify(unknownField)}`);
  for (const promise of [text, given].filter((value) => value instanceof Promise)) {
    promise.catch(() => undefined);
    throw wrong('a promise in a field', 'put await before it');
  }
  if (typeof text !== 'string') throw wrong('a text that is not a string');
  if (given === undefined) {
    if (!('text' in fields)) throw wrong('neither text nor an image');
    if (images === 'always') throw wrong('no image', "give one, or set images: 'sometimes'");
    return { text };
  }
  if (images === 'never') throw wrong('an image', "set images: 'always' or 'sometimes'");
  const image = await imageOf(given);
  if (!image)
    throw wrong('an image that cannot be read', 'give a screenshot, or the bytes of a PNG, JPEG or WebP');
  return { text, image };
}
