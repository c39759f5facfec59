// Which of a text node is drawn, and how it is spaced.
import { type Box, encloses, intersect } from '../../../base/geometry.js';
import { LIMITS } from '../../snapshot/frame-types.js';
import { contentsBox } from '../boxes.js';
import { styleOf } from '../flat-tree.js';
import { shorten } from './names.js';
import type { DrawnElement, TextRun, Visit } from './parts.js';
import type { PossibleHosts } from './possible-hosts.js';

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
function textWithin(node: Text, box: Box, reach: Box): string {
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

/** As much of a text node's `data` as is drawn within the scope. */
export function drawnText(node: Text, data: string, visit: Visit, hosts: PossibleHosts): string {
  const { part, tag, style, box: around, inner: ancestry } = visit;
  if (tag === 'option') return intersect(around, ancestry.reach) ? data : '';
  // Measuring text is slow, so it is skipped where nothing clips the parent. A `div` is always measured, as text
  // with no height reveals a closed shadow root.
  const isClear =
    tag !== 'div' && around.height > 1 && encloses(ancestry.reach, { ...around, height: around.height + 2 });
  if (isClear && (visit.isPlain ??= style.fontSize !== '0px' && style.textIndent === '0px')) return data;
  const box = contentsBox(node);
  if (box.height === 0) hosts.add(part.element);
  if (ancestry.truncated && box.height > 0 && intersect(around, ancestry.reach))
    return shorten(data, LIMITS.value);
  return encloses(ancestry.reach, box) && box.height > 1 ? data : textWithin(node, box, ancestry.reach);
}

/** Whether what has been walked of an element so far leaves no line of text open. */
export function endsLine({ layout, children }: DrawnElement): boolean {
  const last = children.at(-1) ?? { layout };
  return 'layout' in last && last.layout !== 'inline' && last.layout !== 'spaced';
}

/** The white space that a line starts with, where it is drawn: in preformatted text, or as no-break spaces. */
export function indentationOf(text: string, parent: Element): string {
  const spaces = /^[ \t\u00a0]{1,200}/.exec(text)?.[0];
  if (!spaces) return '';
  const isDrawn = /^(preserve|break-spaces)$/.test(whiteSpaceOf(styleOf(parent)));
  return (isDrawn ? spaces : (/^\u00a0{2,}/.exec(spaces)?.[0] ?? '')).replaceAll('\u00a0', ' ');
}

export const whiteSpaceOf = (style: CSSStyleDeclaration): string =>
  style.getPropertyValue('white-space-collapse');

/**
 * What keeps two runs from reading as one number or word: `^` for raised digits, as in $19^99, or a space for a gap, as
 * before a badge. `joint` is the two characters that meet. A small letter continues its word, as after a search highlight.
 */
export function separatorOf(first: TextRun, second: TextRun, joint: string): string {
  if (first.parent === second.parent || !/^[\p{LC}\d][\p{Lu}\d]$/u.test(joint)) return '';
  const [left, right] = [contentsBox(first.node), contentsBox(second.node)];
  // Text that wraps has no one baseline to compare.
  if (left.height > 4 * right.height || right.height === 0 || right.x < left.x + left.width - 1) return '';
  const rise = left.y + left.height - (right.y + right.height);
  if (rise > left.height / 5 && /\d\d/.test(joint)) return '^';
  return right.x - (left.x + left.width) > left.height / 5 ? ' ' : '';
}

export function isTransparent(colour: string): boolean {
  return /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
}

export function hasBackground(style: CSSStyleDeclaration): boolean {
  return !isTransparent(style.backgroundColor) || style.backgroundImage !== 'none';
}
