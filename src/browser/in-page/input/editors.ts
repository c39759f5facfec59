// Recognises and reads editors, whatever library made them.
//
// A rich editor is an editable element. A code editor often is not: it draws its lines as plain elements, and takes
// keys in a field that nobody sees, which is a tiny text area or an element with an EditContext.
//
//   <div>                                 the editor's box
//     <textarea style="width: 1px">       the field
//     <div style="cursor: text">…</div>   the lines that are in view
//   </div>
import { attribute, childrenOf, matches, parentOf, rectOf, styleOf } from '../flat-tree.js';

export interface EditorText {
  text: string;
  /** The editor draws only the lines near the view, and seems to have more. */
  partial: boolean;
}

/** A field that is no wider or taller than this cannot be showing its text. */
const SLIVER_PIXELS = 4;
const SMALLEST_BOX = { width: 40, height: 12 };
/** How many of a box's elements are searched for its lines. */
const SEARCH_LIMIT = 300;

export function editContextOf(element: Element): { text: string } | undefined {
  return (element as { editContext?: { text: string } | null }).editContext ?? undefined;
}

/** The box of the editor that `field` takes keys for. Undefined for a field that shows its own text. */
export function editorBoxOf(field: Element): Element | undefined {
  const hasContext = editContextOf(field) !== undefined;
  if (!hasContext && !(field instanceof HTMLTextAreaElement)) return undefined;
  if (attribute(field, 'aria-hidden') === 'true' || !field.checkVisibility({ visibilityProperty: true }))
    return undefined;
  if (!isConcealed(field)) return hasContext ? field : undefined;
  let box = parentOf(field);
  while (box && (rectOf(box).width < SMALLEST_BOX.width || rectOf(box).height < SMALLEST_BOX.height))
    box = parentOf(box);
  return box && !matches(box, 'html, body') && linesAreaOf(box) ? box : undefined;
}

function isConcealed(field: Element): boolean {
  const { opacity, zIndex } = styleOf(field);
  const isSliver = (element: Element): boolean =>
    Math.min(rectOf(element).width, rectOf(element).height) <= SLIVER_PIXELS;
  const parent = parentOf(field);
  const isClipped = parent !== undefined && styleOf(parent).overflow === 'hidden' && isSliver(parent);
  return opacity === '0' || Number(zIndex) < 0 || isSliver(field) || isClipped;
}

/** The part of a box that shows a text cursor. It tells an editor from a grid or a form with a hidden field. */
function linesAreaOf(box: Element): Element | undefined {
  const queue = [box];
  for (const element of queue) {
    if (matches(element, 'input, textarea, [contenteditable]')) continue;
    if (styleOf(element).cursor === 'text' && rectOf(element).width >= rectOf(box).width / 3) return element;
    if (queue.length < SEARCH_LIMIT) queue.push(...childrenOf(element).filter((it) => it instanceof Element));
  }
  return undefined;
}

/** What an editor shows, with its line breaks and indentation. `field` is editable, or has an `editorBoxOf`. */
export function editorText(field: Element): EditorText {
  const box = editorBoxOf(field);
  const area = box && box !== field && linesAreaOf(box);
  if (area) return drawnText(box, area);
  const text = linesIn(field).map((line) => line.text);
  return { text: text.join('\n'), partial: [...field.children].some(isSpacer) };
}

/** An editor that draws only some lines keeps the place of the rest with a tall, empty element. */
function isSpacer(element: Element): boolean {
  const isBare = element.localName === 'div' && !element.hasChildNodes();
  return isBare && rectOf(element).height > 3 * parseFloat(styleOf(element).fontSize);
}

/** Such an editor reuses its line elements in any order, and draws a blank line as a gap. */
function drawnText(box: Element, area: Element): EditorText {
  const lines = linesIn(area)
    .filter(({ text }) => text !== '')
    .map(({ text, block }) => ({ text, rect: rectOf(block) }))
    .sort((a, b) => a.rect.top - b.rect.top);
  const lineHeight = Math.max(1, Math.min(...lines.map(({ rect }) => rect.height)));
  const text = lines.map(({ text, rect }, index) => {
    const gap = rect.top - (lines[index - 1]?.rect.bottom ?? rect.top);
    const isFar = gap > rectOf(box).height;
    return '\n'.repeat(isFar ? 0 : Math.max(0, Math.round(gap / lineHeight))) + text;
  });
  const { top, bottom } = rectOf(box);
  const runsOver = lines.some(({ rect }) => rect.top < top - 1 || rect.bottom > bottom + 1);
  return { text: text.join('\n'), partial: runsOver || rectOf(area).top < top - 1 };
}

interface Line {
  text: string;
  block: Element;
}

/** `innerText` will not do: it puts a blank line between paragraphs, and counts an empty paragraph twice. */
function linesIn(root: Element): Line[] {
  const lines: Line[] = [];
  let open: Line | undefined;
  const lineIn = (block: Element): Line => open ?? (lines.push((open = { text: '', block })), open);
  const read = (element: Element, block: Element): void => {
    const collapse = styleOf(element).getPropertyValue('white-space-collapse');
    for (const node of childrenOf(element)) {
      if (node instanceof Text) {
        const collapsed = node.data.replace(/[ \t\n]+/g, ' ');
        const data = collapse !== 'collapse' ? node.data : open ? collapsed : collapsed.replace(/^ /, '');
        for (const piece of data.split(/(\n)/).filter(Boolean)) {
          lineIn(block).text += piece.replace(/[\n\u200b\ufeff]/g, '').replaceAll('\u00a0', ' ');
          if (piece === '\n') open = undefined;
        }
      } else if (node instanceof Element && isContent(node)) {
        const isBlock = !/^(inline|contents|ruby)/.test(styleOf(node).display);
        if (node.localName === 'br') lineIn(block);
        if (isBlock || node.localName === 'br') open = undefined;
        read(node, isBlock ? node : block);
        if (isBlock) open = undefined;
      }
    }
  };
  read(root, root);
  return lines;
}

/** Line numbers and placeholders are hidden from screen readers, and text for measuring is invisible. */
function isContent(element: Element): boolean {
  const { display, visibility } = styleOf(element);
  return display !== 'none' && visibility === 'visible' && attribute(element, 'aria-hidden') !== 'true';
}
