// Reads one line of text with Tesseract, from the language data that is installed with the package.
//
//   await recognise(inkIn(raster, box), box)   // { text: 'Save changes', reliable: true }
//
// Results are cached, but only the very same pixels share one. If near matches did, what is read would depend on
// which episode came first.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { createWorker, OEM, PSM, type Worker } from 'tesseract.js';
import type { Size } from '../../base/geometry.js';
import { isChinese, normalize } from '../words.js';

export type Language = 'eng' | 'chi_sim';

export interface OcrResult {
  text: string;
  /** Out of 100. */
  confidence: number;
  /** Whether it can be believed with no idea of what it should say. */
  reliable: boolean;
}

/** The confidence under which a result is noise. */
const NOISE = 45;
/** The confidence from which a result needs no second opinion. */
export const SURE = 80;
/** No icon reads as this many characters. */
const LONG_PHRASE = 12;
/** How far JPEG and a change of background move a pixel's ink. Another letter moves some pixel further. */
const INK_NOISE = 96;
/** How much a patch is enlarged, and the same for second opinions, whose mistakes tend to differ. */
const ZOOM = 2;
const OTHER_ZOOMS = [3, 2.5];
const MOST_CACHED = 20_000;

const engines = new Map<Language, Promise<Worker>>();
/** By language, zoom and size. */
const cache = new Map<string, { ink: Uint8ClampedArray; result: Promise<OcrResult> }[]>();
let cachedCount = 0;

async function startEngine(language: Language): Promise<Worker> {
  const data = dirname(createRequire(import.meta.url).resolve(`@tesseract.js-data/${language}`));
  const engine = await createWorker(language, OEM.LSTM_ONLY, {
    langPath: join(data, '4.0.0_best_int'),
    cacheMethod: 'none',
  });
  await engine.setParameters({
    tessedit_pageseg_mode: PSM.SINGLE_LINE,
    tessedit_do_invert: '0',
    // Learning words as it goes would make a result depend on earlier ones.
    tessedit_enable_doc_dict: '0',
    user_defined_dpi: '150',
  });
  return engine;
}

/** Black on white, enlarged and with a margin, as a PGM file. */
async function toPicture(ink: Uint8ClampedArray, { width, height }: Size, zoom: number): Promise<Buffer> {
  // The lightest shades are JPEG noise.
  const paper = ink.map((amount) => 255 - (amount - 16) * 1.12);
  const { data, info } = await sharp(paper, { raw: { width, height, channels: 1 } })
    .resize(Math.round(width * zoom), Math.round(height * zoom))
    .extend({ top: 8, bottom: 8, left: 8, right: 8, background: 'white' })
    .toColourspace('b-w')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return Buffer.concat([Buffer.from(`P5 ${info.width} ${info.height} 255\n`), data]);
}

/** One square shape is an icon far more often than a character. */
const isLone = ({ width, height }: Size): boolean => width < 1.5 * height;

async function runEngine(
  ink: Uint8ClampedArray,
  size: Size,
  language: Language,
  zoom: number,
): Promise<OcrResult> {
  const picture = await toPicture(ink, size, zoom);
  const engine = engines.get(language) ?? startEngine(language);
  engines.set(language, engine);
  const { data } = await (await engine).recognize(picture);
  const { confidence } = data;
  const text = normalize(data.text);
  // One doubtful letter lowers the confidence of a whole phrase, so a long one is believed anyway.
  const isConfident = confidence >= (isLone(size) ? SURE : NOISE) || text.length >= LONG_PHRASE;
  return { text, confidence, reliable: isConfident && /[\p{L}\p{N}]/u.test(text) };
}

const cacheKey = ({ width, height }: Size, language: Language, zoom = ZOOM): string =>
  `${language} ${zoom} ${width} ${height}`;

function cachedResult(
  ink: Uint8ClampedArray,
  key: string,
  tolerance: number,
): Promise<OcrResult> | undefined {
  return cache.get(key)?.find((entry) => {
    for (let at = 0; at < ink.length; at++) if (Math.abs(ink[at]! - entry.ink[at]!) > tolerance) return false;
    return true;
  })?.result;
}

export function recogniseAs(
  ink: Uint8ClampedArray,
  size: Size,
  language: Language,
  zoom = ZOOM,
): Promise<OcrResult> {
  const key = cacheKey(size, language, zoom);
  const known = cachedResult(ink, key, 0);
  if (known) return known;
  if (++cachedCount % MOST_CACHED === 0) cache.clear();
  const result = runEngine(ink, size, language, zoom);
  cache.set(key, [...(cache.get(key) ?? []), { ink, result }]);
  return result;
}

/** Reads a patch again at other sizes. */
export function secondOpinions(ink: Uint8ClampedArray, size: Size, language: Language): Promise<OcrResult[]> {
  return Promise.all(OTHER_ZOOMS.map((zoom) => recogniseAs(ink, size, language, zoom)));
}

/** What a patch of ink seems to say: in English unless Chinese reads better, and by majority when in doubt. */
export async function recognise(ink: Uint8ClampedArray, size: Size): Promise<OcrResult> {
  const english = await recogniseAs(ink, size, 'eng');
  if (english.confidence >= SURE || isLone(size)) return english;
  const chinese = await recogniseAs(ink, size, 'chi_sim');
  const language = isChinese(chinese.text) && chinese.confidence > english.confidence ? 'chi_sim' : 'eng';
  const first = language === 'eng' ? english : chinese;
  if (!first.reliable || first.confidence >= SURE) return first;
  const [second, third] = await secondOpinions(ink, size, language);
  return second?.reliable && second.text === third?.text ? second : first;
}

/** The result for an earlier patch that differs from this one only by noise. Use it only to decide what not to read. */
export function similarResult(
  ink: Uint8ClampedArray,
  size: Size,
  language: Language,
): Promise<OcrResult> | undefined {
  return cachedResult(ink, cacheKey(size, language), INK_NOISE);
}

/** Ends the OCR threads and empties the cache. They start again when needed. */
export async function stopOcr(): Promise<void> {
  const running = [...engines.values()];
  engines.clear();
  cache.clear();
  await Promise.all(running.map(async (engine) => (await engine).terminate()));
}
