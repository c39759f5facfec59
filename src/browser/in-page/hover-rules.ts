// Finds what changes under the mouse. Only a page's style sheets can say:
//
//   li:hover > ul { display: block }       the hidden `ul` appears when the nearest `li` is hovered
//   ol:hover { overflow-y: auto }          the `ol` can be scrolled, though it hides its overflow now
//
// Reading a large sheet takes longer than a whole walk, so each is read once, and only when it is asked about.
import { closest, matches, parentOf, unclobbered } from './flat-tree.js';

interface HoverRule {
  effect: 'reveals' | 'scrolls';
  /** Matches what the rule styles, wherever the mouse is. */
  styled: string;
  /** Matches the element that the mouse must be on. */
  host: string;
}

const HOVER = /(?<!\\):hover/g;
/** The compound selector before the first `:hover`. */
const HOVERED = /(?:^|[\s,>+~(])((?:\\.|\([^()]*\)|[^\s,>+~()\\])*?):hover/;

const known = new WeakMap<CSSStyleSheet, { ruleCount: number; rules: HoverRule[] }>();

function effectOf({
  display,
  visibility,
  opacity,
  overflowY,
}: CSSStyleDeclaration): HoverRule['effect'] | undefined {
  if ((display !== '' && display !== 'none') || visibility === 'visible' || parseFloat(opacity) > 0)
    return 'reveals';
  return overflowY === 'auto' || overflowY === 'scroll' ? 'scrolls' : undefined;
}

/** `outer` is the selector of the rule that these are nested in. */
function collect(list: CSSRuleList, found: HoverRule[], outer?: string): void {
  for (let index = 0, { length } = list; index < length; index++) {
    const rule = list[index] as Partial<CSSStyleRule & CSSImportRule>;
    const own = rule.selectorText;
    const selector = own && outer ? own.replaceAll('&', () => `:is(${outer})`) : (own ?? outer ?? '');
    const effect = selector.includes(':hover') && rule.style && effectOf(rule.style);
    const host = effect && HOVERED.exec(selector);
    // `:is()` passes over a selector that it cannot parse.
    if (host)
      found.push({
        effect,
        styled: `:is(${selector.replace(HOVER, ':is(*)')})`,
        host: `:is(${host[1] || '*'})`,
      });
    const inner = rule.cssRules ?? rule.styleSheet?.cssRules;
    if (inner) collect(inner, found, selector);
  }
}

/** The rules of a sheet from another origin cannot be read. */
const unreadable = new WeakSet<CSSStyleSheet>();

function hoverRulesOf(sheet: CSSStyleSheet): HoverRule[] {
  try {
    if (!unreadable.has(sheet) && known.get(sheet)?.ruleCount !== sheet.cssRules.length) {
      const rules: HoverRule[] = [];
      known.set(sheet, { ruleCount: sheet.cssRules.length, rules });
      collect(sheet.cssRules, rules);
    }
  } catch {
    unreadable.add(sheet);
  }
  return known.get(sheet)?.rules ?? [];
}

/** The hover rules of a document and its shadow roots, for the length of one walk. */
export class HoverRules {
  private readonly byRoot = new Map<Node, HoverRule[]>();

  private rulesFor(element: Element, wanted: HoverRule['effect']): HoverRule[] {
    const root = unclobbered(element).getRootNode() as Document | ShadowRoot;
    if (!this.byRoot.has(root))
      this.byRoot.set(root, [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(hoverRulesOf));
    return this.byRoot
      .get(root)!
      .filter(({ effect, styled }) => effect === wanted && matches(element, styled));
  }

  /** Whether a box that hides its overflow scrolls up and down once the mouse is on it. */
  scrolls(box: Element): boolean {
    return this.rulesFor(box, 'scrolls').length > 0;
  }

  /** The ancestor that reveals a hidden element when it is hovered. */
  hostOf(hidden: Element): Element | undefined {
    const rules = this.rulesFor(hidden, 'reveals');
    if (rules.length === 0) return undefined;
    const isHost = (element: Element): boolean => rules.some(({ host }) => matches(element, host));
    // If the rule hovers the element itself or a sibling, their parent is the nearest thing to point at.
    return closest(parentOf(hidden), isHost) ?? parentOf(hidden);
  }
}
