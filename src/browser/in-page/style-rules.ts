// Two things that a page's style sheets say, and that no element's own style does:
//
//   .debt::before { content: '-' }         which elements may have generated text
//   li:hover > ul { display: block }       which hidden elements the mouse reveals, and where it must be
//
// Asking every element for its pseudo-elements would nearly double a walk, so each sheet is scanned once instead.
import { closest, matches, parentOf, unclobbered } from './flat-tree.js';

interface HoverRule {
  /** Matches what the rule reveals, wherever the mouse is. */
  revealed: string;
  /** Matches the element that the mouse must be on. */
  host: string;
}

interface Findings {
  generating: string[];
  hover: HoverRule[];
}

/** Stands for a part that is taken out of a selector. */
const ANY = ':is(*)';
const HOVER = /(?<!\\):hover/g;
const PSEUDO_ELEMENT = /::(before|after)/g;
/** The compound selector before the first `:hover`. */
const HOVERED = /(?:^|[\s,>+~(])((?:\\.|\([^()]*\)|[^\s,>+~()\\])*?):hover/;
/** A `content` that may be text. The private characters of icon fonts are not. */
const MAY_BE_TEXT = /^"[^\p{Co}"]*[^\p{Co}\s"]|attr\(|var\(/u;

const scanned = new WeakMap<CSSStyleSheet, Findings & { ruleCount: number }>();

function note(selector: string, { style }: CSSStyleRule, findings: Findings): void {
  if (selector.includes('::') && MAY_BE_TEXT.test(style.content))
    findings.generating.push(selector.replace(PSEUDO_ELEMENT, ANY));
  const host = selector.includes(':hover') ? HOVERED.exec(selector)?.[1] : undefined;
  if (host === undefined) return;
  const { display, visibility, opacity } = style;
  if ((display && display !== 'none') || visibility === 'visible' || parseFloat(opacity) > 0)
    findings.hover.push({ revealed: selector.replace(HOVER, ANY), host: `:is(${host || '*'})` });
}

function scan(rules: CSSRuleList, findings: Findings, outer?: string): void {
  for (let index = 0, { length } = rules; index < length; index++) {
    const rule = rules[index]!;
    const own = (rule as Partial<CSSStyleRule>).selectorText;
    const selector = own && outer ? own.replaceAll('&', () => `:is(${outer})`) : (own ?? outer);
    if (selector?.includes(':') && 'style' in rule) note(selector, rule as CSSStyleRule, findings);
    const inner =
      (rule as Partial<CSSGroupingRule>).cssRules ?? (rule as Partial<CSSImportRule>).styleSheet?.cssRules;
    if (inner) scan(inner, findings, selector);
  }
}

function findingsOf(sheet: CSSStyleSheet): Findings {
  try {
    let findings = scanned.get(sheet);
    if (findings?.ruleCount !== sheet.cssRules.length) {
      findings = { generating: [], hover: [], ruleCount: sheet.cssRules.length };
      scan(sheet.cssRules, findings);
      scanned.set(sheet, findings);
    }
    return findings;
  } catch {
    // The rules of a sheet from another origin cannot be read, so any element with a class may have generated text.
    return { generating: ['[class]'], hover: [] };
  }
}

/** `:is()` passes over a selector that it cannot parse. */
const anyOf = (selectors: string[]): string => `:is(${selectors.join()})`;

/** What the sheets of a document and its shadow roots say, for the length of one walk. */
export class StyleRules {
  private readonly generating = new Set<Element>();
  private readonly hover = new Map<Node, { rules: HoverRule[]; anyRevealed: string }>();

  add(root: Document | ShadowRoot): void {
    const findings = [...root.styleSheets, ...root.adoptedStyleSheets].map(findingsOf);
    const generating = findings.flatMap((each) => each.generating);
    const rules = findings.flatMap((each) => each.hover);
    if (generating.length > 0)
      for (const element of root.querySelectorAll(anyOf(generating))) this.generating.add(element);
    if (rules.length > 0)
      this.hover.set(root, { rules, anyRevealed: anyOf(rules.map(({ revealed }) => revealed)) });
  }

  mayGenerateText(element: Element): boolean {
    return this.generating.has(element);
  }

  /** The ancestor that reveals a hidden element when it is hovered. */
  hoverHostOf(hidden: Element): Element | undefined {
    const found = this.hover.get(unclobbered(hidden).getRootNode());
    if (!found || !matches(hidden, found.anyRevealed)) return undefined;
    const hosts = found.rules.filter(({ revealed }) => matches(hidden, anyOf([revealed])));
    const isHost = (element: Element): boolean => hosts.some(({ host }) => matches(element, host));
    // If the rule hovers the element itself or a sibling, their parent is the nearest thing to point at.
    return closest(parentOf(hidden), isHost) ?? parentOf(hidden);
  }
}
