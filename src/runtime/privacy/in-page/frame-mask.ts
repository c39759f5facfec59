// The part of masking that runs in a frame. It hides what the mask's selectors match, with a stylesheet.
//
// The page is never told a secret. For a screenshot, `read` hands over all the frame's text, say "Code:4821", and
// `cover` is then told only which characters to paint over: 5 to 9.
import type { Span } from '../../../base/redaction.js';
import { patch, undoPatches } from '../../../browser/in-page/settle/patch.js';
import { adopt, allNodes, followRoots, sheet } from './roots.js';

const UNDRAWN = new Set(['script', 'style', 'noscript', 'template', 'title']);
const LABELS = ['aria-label', 'alt', 'title', 'placeholder'];
const MAX_CANVAS_TEXTS = 1000;
const COVER =
  '::highlight(routebench) { background: #999; color: #0000; -webkit-text-fill-color: #0000; text-shadow: none }';

export interface FrameText {
  /** All the text outside masks: that of text nodes, then the values of fields, then whatever else is drawn. */
  text: string;
  /** The places in `text` where each node's part begins. */
  breaks: number[];
  /** The texts within masks, which a control or a dialog outside them may repeat. */
  masked: string[];
  /** The texts that are visible outside them. */
  shown: string[];
}

/** A node's part of `text`. `offset` is the white space that was left off its start. */
interface Piece extends Span {
  node: Element | Text;
  offset: number;
  isValue: boolean;
}

type CoveredPiece = Piece & { startOffset: number; endOffset: number };

/** What was written on a canvas is kept on the canvas, since it is still drawn when a later mask is installed. */
const TEXTS = Symbol.for('routebench.texts');
type WrittenCanvas = { [TEXTS]?: Set<string> };

function recordCanvasTexts(): void {
  for (const name of ['fillText', 'strokeText'])
    patch(CanvasRenderingContext2D.prototype, name, (call, [text], context: CanvasRenderingContext2D) => {
      const texts = ((context.canvas as WrittenCanvas)[TEXTS] ??= new Set());
      if (texts.size >= MAX_CANVAS_TEXTS) texts.delete(texts.values().next().value!);
      texts.add(String(text));
      return call();
    });
}

const valueOf = (element: Element): string =>
  (element instanceof HTMLInputElement && !/hidden|checkbox|radio/.test(element.type)) ||
  element instanceof HTMLTextAreaElement
    ? element.value
    : '';

/** What an element draws besides its text nodes and its value. */
function otherText(element: Element): string {
  if (element instanceof HTMLCanvasElement) return [...((element as WrittenCanvas)[TEXTS] ?? [])].join('\n');
  if (element instanceof HTMLImageElement) return element.naturalWidth === 0 ? element.alt : '';
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
    return element.placeholder;
  if (!Element.prototype.hasAttributes.call(element)) return '';
  const made = ['::before', '::after'].map((part) => getComputedStyle(element, part).content);
  return made.filter((content) => content.includes('"')).join('\n');
}

export class FrameMask {
  /** Whether the shadow roots that came with the markup have been handed to `adopt`. */
  hasAllRoots = false;
  readonly adopt = adopt;
  private readonly selector: string;
  private readonly releaseRoots: () => void;
  private pieces: Piece[] = [];
  private covered: CoveredPiece[] = [];
  private undo: (() => void)[] = [];

  constructor(
    private readonly mask: string[],
    private readonly hasSecrets: boolean,
  ) {
    this.selector = `:is(${mask.join(', ')}), :is(${mask.join(', ')}) *`;
    this.setMasking(true);
    this.releaseRoots = followRoots();
    if (hasSecrets) recordCanvasTexts();
  }

  remove(): void {
    undoPatches();
    this.releaseRoots();
    Reflect.deleteProperty(window, Symbol.for('routebench.mask'));
  }

  /** Transparency hides all that is below an element, and invisibility keeps the mouse and keys from it. */
  setMasking(isOn: boolean): void {
    const rule = 'visibility: hidden !important; opacity: 0 !important; transition: none !important';
    sheet.replaceSync(isOn ? `${COVER} @layer { ${this.selector} { ${rule} } }` : '');
  }

  read(): FrameText {
    // This throws for an invalid selector, which `:is()` would pass over in silence.
    this.mask.forEach((selector) => document.createDocumentFragment().querySelector(selector));
    const masked = new Set<string>();
    const maskedElements = new Set<Node | null>();
    const [texts, elements, chosenOptions]: [Text[], Element[], Element[]] = [[], [], []];
    for (const node of allNodes()) {
      const parent = node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement;
      const isMasked = maskedElements.has(parent) || (node instanceof Element && node.matches(this.selector));
      if (node instanceof Text) {
        if (UNDRAWN.has(parent?.localName ?? '')) continue;
        if (isMasked) masked.add(node.data);
        else texts.push(node);
      } else if (isMasked) {
        maskedElements.add(node);
        masked.add(valueOf(node));
        for (const label of LABELS) masked.add(node.getAttribute(label) ?? '');
        if (node instanceof HTMLOptionElement && node.selected) chosenOptions.push(node);
      } else if (this.hasSecrets) elements.push(node);
    }

    // Nothing stands between two nodes' parts, so that a value which is spread over cells or fields reads as one.
    let text = '';
    this.pieces = [];
    const add = (node: Element | Text, content: string, isValue = false): void => {
      const offset = content.search(/\S/);
      if (offset >= 0)
        this.pieces.push({ node, start: text.length, end: (text += content.trim()).length, offset, isValue });
    };
    for (const node of texts) add(node, node.data);
    for (const element of elements) add(element, valueOf(element), true);
    for (const element of elements) add(element, otherText(element));
    // A drop-down draws its chosen option itself, masked or not. The null character asks for it to be covered.
    for (const option of chosenOptions) add(option, '\0');

    const isVisible = ({ parentElement }: Text): boolean | undefined =>
      parentElement?.checkVisibility({ visibilityProperty: true });
    const shown = this.mask.length > 0 ? texts.filter(isVisible).map(({ data }) => data) : [];
    return { text, breaks: this.pieces.map(({ start }) => start), masked: [...masked], shown };
  }

  /** Covers spans of the text that was last read, until `uncover`. */
  cover(spans: Span[]): void {
    const highlight = new Highlight();
    this.covered = this.piecesIn(spans);
    for (const { node, isValue, startOffset, endOffset } of this.covered) {
      const element =
        node instanceof Text ? (node.parentElement ?? (node.parentNode as ShadowRoot).host) : node;
      const select = element.closest('select');
      // A highlight is not drawn in a field or a drawing, and lies under the selection.
      const isPlain = element instanceof HTMLElement && !select && element.localName !== 'textarea';
      if (node instanceof Text && isPlain && !getSelection()?.containsNode(node, true))
        highlight.add(new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset }));
      else if (isValue || select || (node instanceof Text && element instanceof HTMLElement))
        for (const each of [element, select ?? element]) this.restyle(each, '-webkit-text-security', 'disc');
      else this.restyle(element, 'opacity', '0');
    }
    CSS.highlights.set('routebench', highlight);
  }

  isCovered(spans: Span[]): boolean {
    return this.piecesIn(spans).every(({ node, startOffset }) =>
      this.covered.some((piece) => piece.node === node && piece.startOffset === startOffset),
    );
  }

  uncover(): void {
    CSS.highlights.delete('routebench');
    this.covered = [];
    for (const undo of this.undo.splice(0).reverse()) undo();
  }

  private piecesIn(spans: Span[]): CoveredPiece[] {
    return spans.flatMap(({ start, end }) =>
      this.pieces
        .filter((piece) => piece.end > start && piece.start < end)
        .map((piece) => ({
          ...piece,
          startOffset: piece.offset + Math.max(0, start - piece.start),
          endOffset: piece.offset + Math.min(piece.end, end) - piece.start,
        })),
    );
  }

  private restyle(element: Element, property: string, value: string): void {
    const { style } = element as HTMLElement;
    // Chromium writes the attribute only when it is read, which would be after its removal.
    if (!element.hasAttribute('style'))
      this.undo.push(() => element.getAttribute('style') === '' && element.removeAttribute('style'));
    for (const [name, to] of [
      ['transition', 'none'],
      [property, value],
    ] as const) {
      const [before, priority] = [style.getPropertyValue(name), style.getPropertyPriority(name)];
      style.setProperty(name, to, 'important');
      this.undo.push(() => style.setProperty(name, before, priority));
    }
  }
}
