// What a control lies in: rows, cards, sections, forms and dialogs.
import type { Context } from '../../snapshot-types.js';
import { attribute, matches, parentOf, styleOf, tagOf, unclobbered } from '../flat-tree.js';
import { flatRowsIn } from './flat-rows.js';
import { tagAndClassOf } from '../snapshot/grouping.js';
import { labelledBy, shorten, normaliseSpace } from '../snapshot/names.js';
import { elementKey, nodeName } from '../registry.js';
import { layoutOf } from '../snapshot/roles.js';
import { shownTexts } from './shown-texts.js';
import { stateOf } from '../snapshot/states.js';

export const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]';
const REGIONS = Object.entries({
  dialog: DIALOG,
  form: 'form, [role=form], [role=search]',
  group: 'fieldset, [role=group], [role=radiogroup], [role=toolbar]',
  menu: '[role=menu], [role=menubar], [role=listbox]',
  navigation: 'nav, [role=navigation]',
  section: 'section, aside, [role=region], [role=tabpanel]',
});
const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading], legend';
const BUTTON = 'button, [role=button]';
const CONTROL = 'a, button, input, select, textarea, [role], [tabindex], [onclick]';
const ROW_KEYS = ['data-id', 'data-key', 'data-row-key', 'data-row-id'];
const DEEPEST = 6;

/** A context, with the element that makes it. */
export interface ElementContext extends Context {
  element: Element;
}

const holdsControl = (element: Element): boolean => unclobbered(element).querySelector(CONTROL) !== null;

/** Whether a sibling is built like this element, as one card is like the next. */
function isRepeated(element: Element): boolean {
  const { previousElementSibling: before, nextElementSibling: after } = unclobbered(element);
  const start = (each: Element): string => {
    const first = unclobbered(each).firstElementChild;
    // Classes may number the rows, or stripe them.
    return `${tagAndClassOf(each).replace(/\d+|\b(odd|even)$/g, '')} ${first ? tagOf(first) : ''}`;
  };
  const isBare = /^(div|p|span)\.$/.test(tagAndClassOf(element));
  return [before, after].some(
    (other) =>
      other && start(other) === start(element) && (!isBare || holdsControl(other) === holdsControl(element)),
  );
}

function rowKindOf(element: Element): 'row' | 'card' | undefined {
  const tag = tagOf(element);
  const layout = layoutOf(tag, attribute(element, 'role'), styleOf(element).display);
  if (tag === 'article' || unclobbered(element).classList.contains('card')) return 'card';
  if (layout === 'row' || layout === 'item') return 'row';
  const isPart = layout === 'cell' || matches(element, 'tbody, thead, table, ul, ol, label, a, button');
  const flows = layout === 'inline' && !tag.includes('-');
  return !isPart && !flows && isRepeated(element) ? 'card' : undefined;
}

function givenTitle(element: Element): string | undefined {
  const referred = labelledBy(element)
    .flatMap((label) => (label.checkVisibility() ? shownTexts(label) : []))
    .join(' ');
  return shorten(referred || normaliseSpace(attribute(element, 'aria-label') ?? ''), 100) || undefined;
}

function headingIn(element: Element): string | undefined {
  const heading = unclobbered(element).querySelector(HEADING);
  return heading?.checkVisibility({ opacityProperty: true }) ? shownTexts(heading)[0] : undefined;
}

/** For a dialog or a banner, whose first words will do if it has no title. */
export function titleOf(element: Element): string[] {
  const title = givenTitle(element) ?? headingIn(element) ?? shownTexts(element)[0];
  return title ? [title] : [];
}

/** What a row says, without its buttons, whose captions change, or the rows within it, which come and go. */
function rowTexts(row: Element): string[] {
  const isButton = (element: Element): boolean => matches(element, BUTTON);
  const own = shownTexts(row, (each) => isButton(each) || (holdsControl(each) && !!rowKindOf(each)));
  return own.length > 0 ? own : shownTexts(row, isButton);
}

function asRow(element: Element, kind: string): ElementContext | undefined {
  const texts = rowTexts(element);
  const values = [...unclobbered(element).querySelectorAll('input, textarea')]
    .slice(0, 8)
    .filter((field) => field.checkVisibility({ visibilityProperty: true }))
    .flatMap((field) => stateOf(field, 'textbox').value || [])
    .join('\n');
  const key = ROW_KEYS.map((name) => attribute(element, name)).find(Boolean) ?? '';
  if (texts.length === 0 && !values && !key) return undefined;
  const list = `${tagAndClassOf(parentOf(element) ?? element)} ${tagOf(element)}`;
  return { element, kind, texts, row: { node: nodeName(elementKey(element)), list, key, values } };
}

/** Finds contexts during one capture, looking at each element once. */
export class Contexts {
  private readonly chains = new Map<Element, ElementContext[]>();
  private readonly headings = new Map<Element, Element | undefined>();
  private readonly flatRows = new Map<Element, Map<Element, string[]>>();
  private readonly texts = new Map<Element, string[]>();

  /** What the smallest thing round an element says, for one that is in no row. */
  near(element: Element): string[] {
    const parent = parentOf(element);
    if (!parent) return [];
    if (!this.texts.has(parent)) {
      const own = rowTexts(parent);
      this.texts.set(parent, own.length > 0 ? own : this.near(parent));
    }
    return this.texts.get(parent)!;
  }

  /** Innermost first, the element itself included. */
  of(element: Element | undefined): ElementContext[] {
    if (!element) return [];
    if (!this.chains.has(element)) this.chains.set(element, this.find(element));
    return this.chains.get(element)!;
  }

  private find(element: Element): ElementContext[] {
    const own = this.own(element) ?? this.flatRow(element);
    // A dialog or a fixed panel floats over the page, so its ancestors in the markup are not its context.
    if (own?.kind === 'dialog' || own?.kind === 'panel') return [own];
    const outer = this.of(parentOf(element));
    const heading = this.headingBefore(element);
    const [title] = heading ? shownTexts(heading) : [];
    const isNew = heading && title && title !== outer[0]?.texts[0] && !(own && !own.row && own.texts[0]);
    const kind = heading && tagOf(heading) === 'h1' ? 'page' : 'section';
    const under = isNew ? [{ element: heading, kind, texts: [title] }] : [];
    return [...(own ? [own] : []), ...under, ...outer].slice(0, DEEPEST);
  }

  private own(element: Element): ElementContext | undefined {
    const region = REGIONS.find(([, selector]) => matches(element, selector))?.[0];
    if (region === 'dialog') return { element, kind: region, texts: titleOf(element) };
    const title = region && (givenTitle(element) ?? headingIn(element));
    const kind = rowKindOf(element);
    const row = kind && asRow(element, region ?? kind);
    if (row) return title ? { ...row, texts: [...new Set([title, ...row.texts])] } : row;
    if (title) return { element, kind: region, texts: [title] };
    if (region === 'form' || region === 'navigation' || region === 'menu')
      return { element, kind: region, texts: [] };
    const floats = styleOf(element).position === 'fixed' && holdsControl(element);
    return floats ? { element, kind: 'panel', texts: [headingIn(element) ?? []].flat() } : undefined;
  }

  private flatRow(element: Element): ElementContext | undefined {
    const parent = parentOf(element);
    if (!parent || !matches(element, 'a, button, input, div, span')) return undefined;
    if (!this.flatRows.has(parent)) this.flatRows.set(parent, flatRowsIn(parent));
    const texts = this.flatRows.get(parent)!.get(element);
    const row = texts && {
      node: nodeName(elementKey(element)),
      list: tagAndClassOf(parent),
      key: '',
      values: '',
    };
    return row && { element, kind: 'row', texts, row };
  }

  /** The nearest heading among an element's earlier siblings. */
  private headingBefore(element: Element): Element | undefined {
    if (!this.headings.has(element)) {
      let latest: Element | undefined;
      for (const sibling of unclobbered(unclobbered(element).parentNode!).children) {
        this.headings.set(sibling, latest);
        if (matches(sibling, HEADING) && sibling.checkVisibility()) latest = sibling;
      }
    }
    return this.headings.get(element);
  }
}
