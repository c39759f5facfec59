// Reads one phrase with Tesseract, from the language data that is installed with the package.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { createWorker, OEM, PSM, type Worker } from 'tesseract.js';
import type { Size } from '../../base/geometry.js';
import { normalize } from '../words.js';

type Language = 'eng' | 'chi_sim';

export interface OcrResult {
  text: string;
  /** Whether it can be believed with no idea of what it should say. */
  reliable: boolean;
}

/** Confidence, out of 100, under which a reading is noise, and from which it needs no second opinion. */
const NOISE = 45;
const SURE = 80;
const LONG_PHRASE = 12;
const STRONG_INK = 128;
const MOST_REMEMBERED = 20_000;

const engines = new Map<Language, Promise<Worker>>();
const remembered = new Map<string, Promise<OcrResult>>();

async function startEngine(language: Language): Promise<Worker> {
  const data = dirname(createRequire(import.meta.url).resolve(`@tesseract.js-data/${language}`));
  const engine = await createWorker(language, OEM.LSTM_ONLY, {
    langPath: join(data, '4.0.0_best_int'),
    cacheMethod: 'none',
  });
  await engine.setParameters({
    tessedit_pageseg_mode: PSM.SINGLE_LINE,
    tessedit_do_invert: '0',
    // Learning words as it goes would make a reading depend on earlier ones.
    tessedit_enable_doc_dict: '0',
    user_defined_dpi: '150',
  });
  return engine;
}

async function guess(language: Language, picture: Buffer): Promise<{ text: string; confidence: number }> {
  const engine = engines.get(language) ?? startEngine(language);
  engines.set(language, engine);
  const { data } = await (await engine).recognize(picture);
  return { text: normalize(data.text), confidence: data.confidence };
}

/** Black on white, enlarged and with a margin, as a PGM file. */
async function prepare(ink: Uint8ClampedArray, { width, height }: Size): Promise<Buffer> {
  // The lightest shades are JPEG noise.
  const paper = ink.map((amount) => 255 - (amount - 16) * 1.12);
  const { data, info } = await sharp(paper, { raw: { width, height, channels: 1 } })
    .resize(width * 2, height * 2)
    .extend({ top: 8, bottom: 8, left: 8, right: 8, background: 'white' })
    .toColourspace('b-w')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return Buffer.concat([Buffer.from(`P5 ${info.width} ${info.height} 255\n`), data]);
}

/**
 * Erases a text cursor, which would read as a letter. It is a column of ink that runs the whole height of the phrase,
 * from above its tallest letter to below its baseline.
 */
function eraseCaret(ink: Uint8ClampedArray, { width, height }: Size): void {
  const rows = Array.from({ length: height }, (_, y) => ink.subarray(y * width, (y + 1) * width));
  const inked = rows.map((row) => row.filter((amount) => amount > STRONG_INK).length);
  // The first and last rows are margin.
  const column = rows[1]?.findIndex((amount) => amount > STRONG_INK) ?? -1;
  const isWhole = rows.slice(1, -1).every((row) => row[column]! > STRONG_INK);
  const standsOut = inked[1] === 1 && inked[2] === 1 && inked[height - 3]! < 0.3 * Math.max(...inked);
  if (isWhole && standsOut) for (const row of rows) row[column] = 0;
}

async function recognise(ink: Uint8ClampedArray, size: Size): Promise<OcrResult> {
  const picture = await prepare(ink, size);
  let best = await guess('eng', picture);
  // One square shape is an icon far more often than a Chinese character.
  const isLone = size.width < 1.5 * size.height;
  if (best.confidence < SURE && !isLone) {
    const chinese = await guess('chi_sim', picture);
    if (/\p{Script=Han}/u.test(chinese.text) && chinese.confidence > best.confidence) best = chinese;
  }
  // One doubtful letter lowers a whole word's confidence, but no icon reads as so many letters.
  const isConfident = best.confidence >= (isLone ? SURE : NOISE) || best.text.length >= LONG_PHRASE;
  const reliable = isConfident && /[\p{L}\p{N}]/u.test(best.text);
  return { text: best.text, reliable };
}

/**
 * What a patch of ink seems to say. Only the very same pixels share a reading: were near matches to,
 * the result would depend on which of them came first.
 */
export function recogniseInk(ink: Uint8ClampedArray, size: Size): Promise<OcrResult> {
  eraseCaret(ink, size);
  const key = `${size.width} ${createHash('sha1').update(ink).digest('base64')}`;
  const reading = remembered.get(key) ?? recognise(ink, size);
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(key, reading);
  return reading;
}

/** Ends the OCR threads and forgets what they read. They start again when needed. */
export async function stopOcr(): Promise<void> {
  const running = [...engines.values()];
  engines.clear();
  remembered.clear();
  await Promise.all(running.map(async (engine) => (await engine).terminate()));
}
