import { LIMITS } from '../../snapshot/frame-types.js';
import { attribute, childrenOf, tagOf, unclobbered } from '../flat-tree.js';

const TOOLTIPS = ['title', 'data-tooltip', 'data-title', 'data-original-title', 'data-bs-title', 'data-tip'];
/** Elements whose contents are never part of a name. */
const UNNAMED_TAGS = new Set(['script', 'style', 'select', 'textarea', 'input', 'desc']);
const ICON_CLASS = /(?:^|\s)(?:fa|bi|mdi|ti|ri|pi|ion|lucide|feather|(?:\w+-)?\w*icon)-([a-z][\w-]*)/g;
const PICTURE_FILE = /\/(?![\w-]*sprite)([a-z][a-z_-]{0,39})\.(?:png|gif|svg|webp|jpe?g)["?#]/i;
const ICON_STYLES = /^(solid|regular|light|brands|fw|xs|sm|md|lg|xl|only|btn|button|left|right|wrapper)$/;

/** One line, without the characters that take no room. */
export function normaliseSpace(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return text
    .replace(/[\u200b\u00ad\ufeff\p{Co}]/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** What a screen reader would read from an element's contents. Never a field's value, which may be secret. */
export function accessibleText(root: Element): string {
  let visited = 0;
  const read = (node: Node): string => {
    if (node instanceof Text) return node.data.slice(0, 2 * LIMITS.name);
    if (!(node instanceof Element) || UNNAMED_TAGS.has(tagOf(node)) || ++visited > 200) return '';
    const { display } = getComputedStyle(node);
    if (node !== root && display === 'none' && tagOf(node) !== 'title') return '';
    // An open tree item holds its children, which are not part of its name.
    if (node !== root && attribute(node, 'role') === 'treeitem') return '';
    const label = node === root ? '' : attribute(node, 'aria-label') || attribute(node, 'alt');
    if (label) return ` ${label} `;
    const text = childrenOf(node).map(read).join('') || (node !== root && tooltipOf(node)) || '';
    return display === 'inline' ? text : ` ${text} `;
  };
  return normaliseSpace(read(root));
}

export function tooltipOf(element: Element): string {
  return normaliseSpace(TOOLTIPS.map((name) => attribute(element, name)).find(Boolean) ?? '');
}

/** The words that a picture or an icon carries. */
export function pictureLabelOf(element: Element): string {
  const title = element instanceof SVGElement ? element.querySelector(':scope > title')?.textContent : '';
  return (
    normaliseSpace(attribute(element, 'aria-label') || attribute(element, 'alt') || title || '') ||
    tooltipOf(element)
  );
}

const labelIndexes = new Map<Node, Map<Element, HTMLLabelElement[]>>();

/** A control's `<label>` elements. The DOM's own `labels` searches the whole tree each time, so an index is built once. */
export function labelsOf(control: Element): HTMLLabelElement[] {
  if (!('labels' in control)) return [];
  const root = unclobbered(control).getRootNode() as Document | ShadowRoot;
  let index = labelIndexes.get(root);
  if (!index) {
    labelIndexes.set(root, (index = new Map<Element, HTMLLabelElement[]>()));
    for (const label of root.querySelectorAll('label')) {
      const target = label.control;
      if (target) index.set(target, [...(index.get(target) ?? []), label]);
    }
    // No script of the page can run before this, so the index is never stale.
    queueMicrotask(() => labelIndexes.clear());
  }
  return index.get(control) ?? [];
}

/** The elements that `aria-labelledby` refers to. */
export function labelledBy(element: Element): Element[] {
  const root = unclobbered(element).getRootNode() as Document;
  return (
    attribute(element, 'aria-labelledby')
      ?.split(/\s+/)
      .flatMap((id) => root.getElementById(id) ?? []) ?? []
  );
}

/** The name from `aria-labelledby`, `aria-label` or a `<label>`, and the elements that it comes from. */
export function explicitName(element: Element): { name: string; labels: Element[] } {
  const from = (labels: Element[]): { name: string; labels: Element[] } => ({
    name: normaliseSpace(labels.map(accessibleText).join(' ')),
    labels,
  });
  const referred = from(labelledBy(element));
  if (referred.name) return referred;
  const name = normaliseSpace(attribute(element, 'aria-label') ?? '');
  const labels = labelsOf(element);
  return name ? { name, labels } : from(labels);
}

/** The caption of an input that is a button, or of a region of an image map. */
export function captionOf(element: Element): string {
  if (element instanceof HTMLAreaElement) return normaliseSpace(element.alt);
  if (!(element instanceof HTMLInputElement) || !/^(submit|reset|button|image)$/.test(element.type))
    return '';
  const standard = { submit: 'Submit', reset: 'Reset' }[element.type] ?? '';
  return normaliseSpace(element.alt || element.value || standard);
}

/** The name of the file that draws an element, if it is made of words and is no hash or serial number. */
function pictureFileOf(element: Element): string | undefined {
  const { content, backgroundImage } = getComputedStyle(element);
  const source = element instanceof HTMLImageElement ? `"${element.src}"` : content + backgroundImage;
  return source.includes('"data:') ? undefined : PICTURE_FILE.exec(source)?.[1];
}

/** What an element's own markup calls the icon that it draws. */
export function iconNameOf(element: Element): string | undefined {
  const classes = [...(attribute(element, 'class') ?? '').matchAll(ICON_CLASS)].map((match) => match[1]!);
  const symbol = tagOf(element) === 'use' ? (element as SVGUseElement).href.baseVal.split('#')[1] : undefined;
  return attribute(element, 'data-icon') ?? symbol ?? classes.find((name) => !ICON_STYLES.test(name));
}

/** What the markup calls the icon on a control that has no name: `fa-trash`, `<use href="#trash">`, `trash.png`. */
export function iconOf(rendered: Element): string | undefined {
  const elements = [rendered, ...[...unclobbered(rendered).querySelectorAll('*')].slice(0, 8)];
  const icon = elements.map(iconNameOf).find(Boolean);
  return icon ? shorten(icon, 40) : elements.map(pictureFileOf).find(Boolean);
}
