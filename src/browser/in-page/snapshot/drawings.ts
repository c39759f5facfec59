// What an element shows by other means than its text nodes: a picture, a gauge, a switch, text that CSS generates.
import { type Box, centre, intersect } from '../../../base/geometry.js';
import { toBox } from '../boxes.js';
import { attribute, closest, parentOf, rectOf, styleOf, tagOf, unclobbered } from '../flat-tree.js';
import { isLegible } from '../identity/shown-texts.js';
import type { Ancestry } from './ancestry.js';
import { iconNameOf, normaliseSpace, pictureLabelOf } from './names.js';
import type { DrawnElement, TextRun } from './parts.js';
import { isSizeable } from './roles.js';
import { hasBackground } from './runs.js';

const WORDY = /[\p{L}\p{N}]/u;
/** Signs that can change what the text beside them means, unlike a colon or a slash between links. */
const SIGN = /[\p{S}*%()–-]/u;
const TICK = /^(check|checkmark|tick)$/;

const pseudoStyles = new WeakMap<Element, CSSStyleDeclaration[]>();

/** The live styles of `::before` and `::after`. */
function pseudoStylesOf(element: Element): CSSStyleDeclaration[] {
  let styles = pseudoStyles.get(element);
  if (!styles)
    pseudoStyles.set(
      element,
      (styles = ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo))),
    );
  return styles;
}

/** What a pseudo-element writes. Undefined if there is none, and empty if it draws an icon or a shape. */
function pseudoText(style: CSSStyleDeclaration): string | undefined {
  const { content } = style;
  if (content === 'none' || content === 'normal' || style.display === 'none') return undefined;
  // A counter's value cannot be read, and the punctuation round it means nothing alone.
  const written = /^"((?:[^"\\]|\\.)*)"(?! counter)/.exec(content)?.[1] ?? '';
  const text = written
    .replace(/\\a ?/g, ' ')
    .replace(/\\(.)/g, '$1')
    .replace(/\p{Co}/gu, '');
  return text && (style.display !== 'inline' || style.position !== 'static') ? ` ${text} ` : text;
}

/** All the text that CSS adds to an element, or undefined if it has no pseudo-element. */
export function generatedText(element: Element): string | undefined {
  const texts = pseudoStylesOf(element).flatMap((style) => pseudoText(style) ?? []);
  return texts.length > 0 ? texts.join(' ').trim() : undefined;
}

function runFor(element: Element, text: string, box: Box, ancestry: Ancestry): TextRun {
  return { text, node: element, parent: element, around: box, ancestry };
}

/** Whether an element holds words of its own, or nothing that is drawn. Mere wrappers are not asked for generated text. */
export function isInnermost({ children }: DrawnElement): boolean {
  let isBare = true;
  for (const child of children) {
    if (!('text' in child)) isBare &&= child.children.length === 0 && !child.candidate;
    else if (/\S/.test(child.text)) return true;
  }
  return isBare;
}

/** Puts generated text before and after an element's contents. A sign with no text beside it is only decoration. */
export function addGeneratedText({ element, children }: DrawnElement, ancestry: Ancestry): void {
  const styles = pseudoStylesOf(element);
  if (styles[0]!.content === 'none' && styles[1]!.content === 'none') return;
  const [before, after] = styles.map((style) =>
    isLegible(style) && style.opacity !== '0' ? pseudoText(style) : '',
  );
  if (!before && !after) return;
  const box = toBox(rectOf(element));
  const hasText = children.some((child) => 'text' in child && /\S/.test(child.text));
  // A tick that CSS draws on a checkbox would read as its state.
  const takesSigns = hasText && !/checkbox|radio|switch/.test(ancestry.inside ?? '');
  const runs = (text = ''): TextRun[] =>
    text && (WORDY.test(text) || (takesSigns && SIGN.test(text)))
      ? [runFor(element, text, box, ancestry)]
      : [];
  if (!intersect(box, ancestry.reach)) return;
  children.unshift(...runs(before));
  children.push(...runs(after));
}

export function isGauge(tag: string, declared: string | null): boolean {
  return tag === 'progress' || tag === 'meter' || declared === 'progressbar' || declared === 'meter';
}

function readingOf(gauge: Element): string {
  const aria = (name: string): string | null => attribute(gauge, `aria-${name}`);
  const isNative =
    gauge instanceof HTMLMeterElement || (gauge instanceof HTMLProgressElement && gauge.position >= 0);
  const [now, max] = isNative ? [gauge.value, gauge.max] : [aria('valuenow'), aria('valuemax') ?? 100];
  return aria('valuetext') ?? (now === null ? 'in progress' : `${now} of ${max}`);
}

/** Puts a progress bar's or a meter's reading before its contents, as in "Upload: 65 of 100". */
export function addGaugeText(part: DrawnElement, ancestry: Ancestry): void {
  const { element, children } = part;
  const box = toBox(rectOf(element));
  if (!intersect(box, ancestry.reach)) return;
  const reading = readingOf(element);
  // A meter is often drawn with a progress bar inside it, which says the same again.
  const outer = closest(parentOf(element), (each) => isGauge(tagOf(each), attribute(each, 'role')));
  if (outer && readingOf(outer) === reading) return;
  // A gauge that is a control has its label as its name.
  const label = ancestry.control === part ? '' : normaliseSpace(attribute(element, 'aria-label') ?? '');
  children.unshift(runFor(element, ` ${[label, reading].filter(Boolean).join(': ')} `, box, ancestry));
}

/** An avatar's alternative text often repeats the name beside it. */
function repeatsControlText(label: string, control?: DrawnElement): boolean {
  if (!control) return false;
  control.allText ??= (unclobbered(control.element).textContent ?? '').slice(0, 1000);
  return control.allText.split(/\s+/).join(' ').concat(' ').includes(`${label} `);
}

/**
 * Reads a picture, or an empty element that CSS may draw on. It is an `image` if it is large enough for a number,
 * and `unreadable` if it shows something that the text does not say.
 */
export function readDrawing(
  part: DrawnElement,
  isPicture: boolean,
  ancestry: Ancestry,
): 'image' | 'unreadable' | undefined {
  const { element } = part;
  const { inside, control } = ancestry;
  if (!isPicture && element instanceof SVGElement) return undefined;
  const box = toBox(rectOf(element));
  if (!intersect(box, ancestry.reach)) return undefined;
  const style = styleOf(element);
  const isLarge = isSizeable(box) && (isPicture || style.backgroundImage.includes('url('));
  if (isLarge && (!inside || part.candidate)) return 'image';
  const generated = isPicture ? '' : generatedText(element);
  if (!isPicture && generated === undefined && !hasBackground(style)) return undefined;
  if (control && TICK.test(iconNameOf(element) ?? '')) control.isTicked = true;
  // An image's words are part of the name of the control that it is in; an icon's only repeat that name.
  const speaks = !part.candidate && (element instanceof HTMLImageElement || !inside);
  const label = speaks ? pictureLabelOf(element) : '';
  const text = generated || (label && repeatsControlText(label, control) ? '' : label);
  if (text && part.children.length === 0) part.children.push(runFor(element, ` ${text} `, box, ancestry));
  const isPatch = Math.min(box.width, box.height) >= 4 && intersect(box, ancestry.view) !== undefined;
  return isPatch && (isLarge || (!text && !inside)) ? 'unreadable' : undefined;
}

/** How far along a box the middle of its knob is: a round child or pseudo-element nearly as tall as the box. */
function knobPosition(element: Element, box: Box): number | undefined {
  const isKnob = (width: number, height: number): boolean =>
    Math.abs(width - height) <= 2 && height >= box.height / 2;
  for (const child of unclobbered(element).children) {
    const knob = rectOf(child);
    if (isKnob(knob.width, knob.height) && hasBackground(styleOf(child))) return centre(knob).x - box.x;
  }
  for (const style of pseudoStylesOf(element)) {
    const [width, height] = [parseFloat(style.width), parseFloat(style.height)];
    if (style.position === 'absolute' && isKnob(width, height))
      return parseFloat(style.left) + new DOMMatrix(style.transform).e + width / 2;
  }
  return undefined;
}

/** Whether an element that looks like a switch, a pill with a knob at one end, is on. Undefined for anything else. */
export function switchStateOf(element: Element, box: Box): boolean | undefined {
  const proportion = box.width / box.height;
  if (box.height > 48 || proportion < 1.4 || proportion > 2.8) return undefined;
  // The pill may be the only thing in the element that takes the click.
  for (const pill of [element, unclobbered(element).lastElementChild]) {
    if (!pill || parseFloat(styleOf(pill).borderTopLeftRadius) < box.height / 3) continue;
    const offset = (knobPosition(pill, box) ?? box.width / 2) / box.width - 0.5;
    if (Math.abs(offset) > 0.1) return offset > 0 === (styleOf(pill).direction === 'ltr');
  }
  return undefined;
}
