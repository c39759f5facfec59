// Which of a text node is drawn, and the text that CSS generates.
import { type Box, intersect } from '../../../base/geometry.js';
import { LIMITS } from '../../snapshot/frame-types.js';
import { contentsBox } from '../boxes.js';

/** The first index below `length` at which a test that turns true stays true. */
function firstWhere(length: number, test: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The part of a text that is drawn in `reach`. A short one is given whole if any of it is. */
export function textWithin(node: Text, box: Box, reach: Box): string {
  const seen = intersect(box, reach);
  if (!seen || seen.height < 2 || seen.width < 1.5) return '';
  const { data, length } = node;
  if (length <= LIMITS.value) return data;
  // Twenty characters are measured, since a single collapsed space has no box.
  const boxAt = (index: number): Box => contentsBox(node, index, Math.min(length, index + 20));
  const from = firstWhere(length, (index) => boxAt(index).y + boxAt(index).height > reach.y);
  const to = firstWhere(length, (index) => boxAt(index).y >= reach.y + reach.height);
  return data.slice(from, to);
}

/** Text that CSS adds to an element, or that a gauge stands for. The private characters of icon fonts are not text. */
export function generatedText(element: Element): string | undefined {
  if (element instanceof HTMLProgressElement && element.position < 0) return 'in progress';
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return `${element.value} of ${element.max}`;
  }
  const contents = ['::before', '::after']
    .map((pseudo) => getComputedStyle(element, pseudo).content)
    .filter((content) => content !== 'none' && content !== 'normal');
  if (contents.length === 0) return undefined;
  const strings = contents.map((content) => /^"((?:[^"\\]|\\.)*)"/.exec(content)?.[1] ?? '');
  return strings
    .join(' ')
    .replace(/\\a ?/g, ' ')
    .replace(/\\(.)/g, '$1')
    .replace(/\p{Co}/gu, '')
    .trim();
}

export function isTransparent(colour: string): boolean {
  return /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
}

export function hasBackground(style: CSSStyleDeclaration): boolean {
  return !isTransparent(style.backgroundColor) || style.backgroundImage !== 'none';
}
