// Finds the handles of a slider. Each is a range input, which may be clipped out of sight, or has the role `slider`.
import { grow, intersect } from '../../../base/geometry.js';
import { attribute, closest, matches, rectOf, rootOf } from '../flat-tree.js';
import { isDisabled } from '../snapshot/states.js';
import { fireChangeEvents, wrappersOf } from './fields.js';
import { ariaNumber } from './sections.js';

export interface Handle {
  value: number;
  /** The value in the page's words, such as "Medium" or "$40". */
  text?: string;
  min?: number;
  max?: number;
  isNative: boolean;
  vertical: boolean;
  disabled: boolean;
}

const HANDLES = 'input[type=range], [role=slider]';
/** A slider, with the labels of its marks, is a strip no thicker than this. */
const THICKEST = 64;
const LARGEST_TICK = 12;

let handles: HTMLElement[] = [];

function handlesIn(element: Element): HTMLElement[] {
  const { width, height } = rectOf(element);
  if (Math.min(width, height) > THICKEST) return [];
  const all = [...(rootOf(element) ?? element).querySelectorAll<HTMLElement>(HANDLES)];
  return all.filter((handle) => handle.checkVisibility() && !handle.querySelector(HANDLES));
}

/** Counts the handles of the slider that `element` is part of, and says which of them it is, if any. */
export function findSlider(element: Element): { count: number; target?: number } {
  const start = element.closest('label')?.control ?? element;
  const around = closest(start, (each) => matches(each, HANDLES));
  const groups = [around ?? start, ...wrappersOf(around ?? start)].map(handlesIn);
  const nearest = groups.find((group) => group.length > 0) ?? [];
  // An element with the role may wrap the range input that does the work.
  const own = around && (groups[0]![0] ?? (around as HTMLElement));
  const handle = own ?? (nearest.length === 1 ? nearest[0] : undefined);
  const withOthers = groups.find(
    (group) => group.length > 1 && group.includes(handle!) && sharesTrack(group),
  );
  handles = handle ? (withOthers ?? [handle]) : nearest;
  if (!own && !handles.some((each) => isOnTrack(start, each))) handles = [];
  return { count: handles.length, target: handle && handles.indexOf(handle) };
}

/** A track reaches its handle, and a tick is a dot on it. A cell that only shares a row with it does neither. */
function isOnTrack(element: Element, handle: Element): boolean {
  const { x, y, width, height } = rectOf(element);
  const isTick = Math.max(width, height) <= LARGEST_TICK && element.textContent === '';
  return isTick || intersect(grow({ x, y, width, height }, 2), rectOf(handle)) !== undefined;
}

/** Two sliders that are stacked closely are not one slider with two handles. */
function sharesTrack(group: Element[]): boolean {
  const [first, ...others] = group.map(rectOf);
  const axis = isVertical(group[0]!) ? 'x' : 'y';
  return others.every((rect) => Math.abs(rect[axis] - first![axis]) < 4);
}

const isVertical = (handle: Element): boolean => attribute(handle, 'aria-orientation') === 'vertical';

const markupOf = (handle: Element): string =>
  ['id', 'name', 'aria-label', 'min', 'max', 'aria-valuemin', 'aria-valuemax']
    .map((name) => attribute(handle, name))
    .join();

/** A page may draw a slider anew for each value. Its successor is in the same place, with the same name and range. */
function currentHandle(element: Element, index: number): HTMLElement | undefined {
  const old = handles;
  if (old[index]?.isConnected) return old[index];
  findSlider(element);
  if (handles.map(markupOf).join() === old.map(markupOf).join()) return handles[index];
  handles = old;
  return undefined;
}

export function readHandle(element: Element, index: number): Handle | undefined {
  const handle = currentHandle(element, index);
  if (!handle) return undefined;
  const common = {
    text: attribute(handle, 'aria-valuetext') ?? undefined,
    vertical: isVertical(handle),
    disabled: isDisabled(handle) || attribute(handle, 'aria-readonly') === 'true',
  };
  if (handle instanceof HTMLInputElement)
    return {
      ...common,
      isNative: true,
      value: Number(handle.value),
      min: Number(handle.min),
      max: Number(handle.max || 100),
    };
  const [value, min, max] = (['now', 'min', 'max'] as const).map((name) => ariaNumber(handle, name));
  return value === undefined ? undefined : { ...common, isNative: false, value, min, max };
}

export function focusHandle(element: Element, index: number): void {
  currentHandle(element, index)?.focus({ preventScroll: true });
}

export function setHandle(element: Element, index: number, value: number): void {
  const handle = currentHandle(element, index) as HTMLInputElement | undefined;
  if (!handle) return;
  handle.value = String(value);
  fireChangeEvents(handle);
}
