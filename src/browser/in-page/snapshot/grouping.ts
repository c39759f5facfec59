// Which items belong together: the text and controls of a row, a list item or a card.
import type { ChildFrame, FrameControl, FrameItem } from '../../snapshot/frame-types.js';
import type { TextItem } from '../../snapshot-types.js';
import { attribute, tagOf } from '../flat-tree.js';
import type { DrawnElement } from './parts.js';

export function isText(item: FrameItem): item is TextItem {
  return item.kind === 'text' || item.kind === 'heading' || item.kind === 'cells';
}

export const isEdge = ({ kind }: FrameItem): boolean => kind === 'open' || kind === 'close';

export function isControlOrFrame(item: FrameItem): item is FrameControl | ChildFrame {
  return item.kind === undefined || item.kind === 'frame';
}

/** An element's tag and first class, such as `div.card`, or `div.` if it has no class. */
export function tagAndClassOf(element: Element): string {
  return `${tagOf(element)}.${attribute(element, 'class')?.trim().split(/\s/, 1)[0] ?? ''}`;
}

/** A row or list item, or a card: a block like the one before or after it. */
export function isGroup(
  part: DrawnElement,
  items: FrameItem[],
  siblings: DrawnElement['children'],
  index: number,
): boolean {
  if (part.layout === 'row' || part.layout === 'item' || part.candidate) return true;
  if (part.layout === 'cell' || part.layout === 'heading') return false;
  const kind = tagAndClassOf(part.element);
  if (/^(section|form|fieldset|dialog|nav|aside|header|footer)\./.test(kind)) return true;
  const twins = siblings
    .slice(Math.max(0, index - 2), index + 3)
    .filter(
      (other): other is DrawnElement =>
        other !== part && 'children' in other && tagAndClassOf(other.element) === kind,
    );
  // Blocks with no class may look alike by chance, as a card's title and its row of buttons do, so they need more evidence.
  return kind.endsWith('.')
    ? items.some(isText) && twins.some(({ controlCount }) => controlCount > 0)
    : twins.length > 0;
}
