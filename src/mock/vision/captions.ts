// Reads the words on one control. This is for when a border, an underline or the next line touches the words, so that
// they are not found as a phrase. It erases straight lines, and reads the tallest band of ink that is left.
import type { Box } from '../../base/geometry.js';
import { type OcrResult, recognise } from './ocr.js';
import { inkIn, type Raster } from './raster.js';

/** Ink from which a pixel is part of a stroke, and the share of a row or column that a straight line fills. */
const STROKE = 110;
const RULE = 0.85;
const TALLEST = 96;
const WIDEST = 320;

/** The words on one line in `box`. */
export async function readCaption(raster: Raster, box: Box): Promise<OcrResult | undefined> {
  const { width, height } = box;
  if (height > TALLEST || width > WIDEST) return undefined;
  const ink = inkIn(raster, box, 'whole');
  const rows = Array.from({ length: height }, (_, y) => ink.subarray(y * width, (y + 1) * width));
  const isStroke = (amount: number): boolean => amount > STROKE;
  const columns = Array.from({ length: width }, (_, x) => rows.filter((row) => isStroke(row[x]!)).length);
  const rules = rows.filter((row) => row.filter(isStroke).length > RULE * width);
  for (const rule of rules) rule.fill(0);
  // If the box has lines along its top and bottom, a column as tall as the box is its border too.
  for (const [x, strokes] of columns.entries())
    if (rules.length > 1 && strokes > RULE * height) for (const row of rows) row[x] = 0;

  // The line of words is the tallest band of rows with ink.
  let [top, bottom, start] = [0, 0, 0];
  for (const [y, row] of rows.entries()) {
    if (row.filter(isStroke).length === 0) start = y + 1;
    else if (y + 1 - start > bottom - top) [top, bottom] = [start, y + 1];
  }
  if (bottom === top) return undefined;
  [top, bottom] = [Math.max(0, top - 5), Math.min(height, bottom + 3)];
  const result = await recognise(ink.slice(top * width, bottom * width), { width, height: bottom - top });
  // What is left of a small button's border reads as a bar on each side.
  return { ...result, text: result.text.replace(/^\| | \|$/g, '') };
}
