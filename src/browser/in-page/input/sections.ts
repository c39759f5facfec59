// A segmented field is a row of small spin buttons that read as one value, such as [08]:[30] [AM].
import { attribute, rectOf } from '../flat-tree.js';
import { currentField, wrappersOf } from './fields.js';

export interface Section {
  text: string;
  /** Its number, which differs from its text where a month is shown by name. */
  value?: number;
  min?: number;
  max?: number;
  /** Whether it is the one that was clicked. */
  isTarget: boolean;
  isInput: boolean;
}

const WIDEST_SECTION = 90;
const WIDEST_SEPARATOR = 24;

let sections: HTMLElement[] = [];

function sectionsAround(field: Element): HTMLElement[] {
  if (attribute(field, 'role') !== 'spinbutton') return [];
  const rows = wrappersOf(field).map((wrapper) => [
    ...wrapper.querySelectorAll<HTMLElement>('[role=spinbutton], select'),
  ]);
  const isOneField = (row: Element[]): boolean =>
    row.map(rectOf).every((rect, index, rects) => {
      const before = rects[index - 1] ?? rect;
      const isBeside =
        Math.abs(rect.top - before.top) < rect.height / 2 && rect.left - before.right <= WIDEST_SEPARATOR;
      return isBeside && rect.width <= WIDEST_SECTION;
    });
  return rows.findLast((row) => row.length > 1 && isOneField(row)) ?? [];
}

export function ariaNumber(element: Element, name: 'now' | 'min' | 'max'): number | undefined {
  const value = parseFloat(attribute(element, `aria-value${name}`) ?? '');
  return Number.isFinite(value) ? value : undefined;
}

/** The sections of the field being worked on. Empty for any other kind of field. */
export function readSections(): Section[] {
  const field = currentField();
  sections = sectionsAround(field);
  return sections.map((section) => ({
    text: (section as Partial<HTMLInputElement>).value ?? section.innerText,
    value: ariaNumber(section, 'now'),
    min: ariaNumber(section, 'min'),
    max: ariaNumber(section, 'max'),
    isTarget: section === field,
    isInput: section instanceof HTMLInputElement,
  }));
}

export function focusSection(_: Element, index: number): void {
  const section = sections[index];
  // A section starts a new number when it gains the focus.
  section?.blur();
  section?.focus({ preventScroll: true });
  if (section instanceof HTMLInputElement) section.select();
}
