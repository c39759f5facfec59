// The page is never told a secret: it hands over what it draws, and is told which stretches to cover.
import { adopt, allNodes, followRoots, sheet } from './roots.js';

const UNDRAWN = new Set(['script', 'style', 'noscript', 'template', 'title']);
const LABELS = ['aria-label', 'alt', 'title', 'placeholder'];
const MOST_CANVAS_TEXTS = 1000;
const COVER =
  '::highlight(routebench) { background: #999; color: #0000; -webkit-text-fill-color: #0000; text-shadow: none }';

export interface Reading {
  /** All that the frame draws as text. */
  drawn: string;
  /** Where in that one node's text ends and the next begins. */
  breaks: number[];
  /** The words within masks, which a control outside them may take its name from. */
  masked: string[];
  /** The words that are in sight outside them. */
  shown: string[];
}

/** Where a node's text starts and ends in `drawn`. */
interface Piece {
  node: Element | Text;
  from: number;
  to: number;
  isValue: boolean;
}

type Part = Piece & { startOffset: number; endOffset: number };
type Stretch = { start: number; end: number };

/** What was written on a canvas stays with it, since it is still drawn when a later veil is hung. */
const TEXTS = Symbol.for('routebench.texts');
type Written = { [TEXTS]?: Set<string> };

/** Returns the functions that stop this. */
function followCanvases(): (() => unknown)[] {
  return (['fillText', 'strokeText'] as const).map((name) => {
    const draw = Reflect.get(CanvasRenderingContext2D.prototype, name);
    CanvasRenderingContext2D.prototype[name] = function (this: CanvasRenderingContext2D, ...args) {
      const texts = ((this.canvas as Written)[TEXTS] ??= new Set());
      if (texts.size >= MOST_CANVAS_TEXTS) texts.delete(texts.values().next().value!);
      texts.add(String(args[0]));
      draw.apply(this, args);
    };
    return () => (CanvasRenderingContext2D.prototype[name] = draw);
  });
}

const valueOf = (element: Element): string =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.value : '';

/** What an element draws besides its text nodes and its value. */
function otherText(element: Element): string {
  if (element instanceof HTMLCanvasElement) return [...((element as Written)[TEXTS] ?? [])].join('\n');
  if (element instanceof HTMLImageElement) return element.naturalWidth === 0 ? element.alt : '';
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
    return element.placeholder;
  if (!Element.prototype.hasAttributes.call(element)) return '';
  const made = ['::before', '::after'].map((part) => getComputedStyle(element, part).content);
  return made.filter((content) => content.includes('"')).join('\n');
}

export class Veil {
  /** Whether the shadow roots that came with the markup have been handed to `adopt`. */
  hasAllRoots = false;
  readonly adopt = adopt;
  private readonly selector: string;
  private readonly unpatch: (() => unknown)[];
  private pieces: Piece[] = [];
  private covered: Part[] = [];
  private undo: (() => void)[] = [];

  constructor(
    private readonly mask: string[],
    private readonly hasSecrets: boolean,
  ) {
    this.selector = `:is(${mask.join(', ')}), :is(${mask.join(', ')}) *`;
    this.lift(false);
    this.unpatch = [followRoots(), ...(hasSecrets ? followCanvases() : [])];
  }

  remove(): void {
    for (const undo of this.unpatch) undo();
    Reflect.deleteProperty(window, Symbol.for('routebench.veil'));
  }

  /** Transparency hides all that is below an element, and invisibility keeps the mouse and keys from it. */
  lift(lifted: boolean): void {
    const rule = 'visibility: hidden !important; opacity: 0 !important; transition: none !important';
    sheet.replaceSync(lifted ? '' : `${COVER} @layer { ${this.selector} { ${rule} } }`);
  }

  read(): Reading {
    this.mask.forEach((selector) => document.createDocumentFragment().querySelector(selector));
    const masked = new Set<string>();
    const within = new Set<Node | null>();
    const others: [Element, string, boolean][] = [];
    let drawn = '';
    this.pieces = [];
    const add = (node: Element | Text, text: string, isValue = false): void => {
      this.pieces.push({ node, from: drawn.length, to: (drawn += text).length, isValue });
    };
    for (const node of allNodes()) {
      const parent = node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement;
      const isMasked = within.has(parent) || (node instanceof Element && node.matches(this.selector));
      if (node instanceof Text) {
        if (UNDRAWN.has(parent?.localName ?? '')) continue;
        if (isMasked) masked.add(node.data);
        else add(node, node.data);
      } else if (isMasked) {
        within.add(node);
        for (const label of LABELS) masked.add(node.getAttribute(label) ?? '');
        // A drop-down draws its chosen option itself.
        if (node instanceof HTMLOptionElement && node.selected) others.push([node, '\0', false]);
      } else if (this.hasSecrets) others.push([node, valueOf(node), true], [node, otherText(node), false]);
    }
    for (const [element, text, isValue] of others) if (text) add(element, `\n${text}`, isValue);
    const texts =
      masked.size > 0 ? this.pieces.flatMap(({ node }) => (node instanceof Text ? node : [])) : [];
    const inSight = texts.filter(({ parentElement }) =>
      parentElement?.checkVisibility({ visibilityProperty: true }),
    );
    const breaks = this.pieces.map(({ from }) => from);
    return { drawn, breaks, masked: [...masked], shown: inSight.map(({ data }) => data) };
  }

  /** Covers stretches of the latest `drawn`, until `uncover`. */
  cover(stretches: Stretch[]): void {
    const highlight = new Highlight();
    const parts = this.partsOf(stretches);
    for (const { node, isValue, startOffset, endOffset } of parts) {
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
    this.covered = parts;
  }

  isCovered(stretches: Stretch[]): boolean {
    return this.partsOf(stretches).every(({ node, startOffset }) =>
      this.covered.some((part) => part.node === node && part.startOffset === startOffset),
    );
  }

  uncover(): void {
    CSS.highlights.delete('routebench');
    this.covered = [];
    for (const undo of this.undo.splice(0).reverse()) undo();
  }

  private partsOf(stretches: Stretch[]): Part[] {
    return stretches.flatMap(({ start, end }) =>
      this.pieces
        .filter(({ from, to }) => to > start && from < end)
        .map((piece) => ({
          ...piece,
          startOffset: Math.max(0, start - piece.from),
          endOffset: Math.min(piece.to, end) - piece.from,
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
