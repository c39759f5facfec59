// A native select's list is drawn outside the page, so its options have no boxes and take no clicks.
// From a press on the select until its list closes, a stylesheet makes the list part of the page.
import { isListBox } from '../snapshot/roles.js';

/** The select keeps these styles while its list is open, so that the layout does not shift. */
const HELD = [
  ...['width', 'height', 'boxSizing', 'verticalAlign', 'font', 'color', 'backgroundColor'],
  ...['padding', 'border', 'borderRadius'],
] as const;

const CSS_TEXT = `
  select:is(:hover, :open), select:is(:hover, :open)::picker(select) { appearance: base-select !important }
  select:is(:hover, :open) { overflow: clip; white-space: nowrap; align-items: center }`;

let watching = new AbortController();
let undo: (() => void) | undefined;
let pressed: HTMLSelectElement | undefined;

function onPress(this: HTMLSelectElement): void {
  releasePicker();
  if (pressed || isListBox(this) || getComputedStyle(this).appearance === 'base-select') return;
  const style = getComputedStyle(this) as unknown as Record<string, string>;
  const held = Object.fromEntries(HELD.map((property) => [property, style[property]]));
  const frame = { ...held, minWidth: '0', minHeight: '0' };
  // An animation styles one element without touching its attributes.
  const hold = this.animate([frame, frame], { fill: 'forwards' });
  const root = this.getRootNode() as Document | ShadowRoot;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(CSS_TEXT);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  // eslint-disable-next-line @typescript-eslint/no-this-alias
  pressed = this;
  undo = () => {
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
    hold.cancel();
  };
}

export function makePickable(select: HTMLSelectElement): void {
  select.addEventListener('pointerdown', onPress, { signal: watching.signal });
}

/** Leaves every select as it was found. */
export function dropPickers(): void {
  watching.abort();
  watching = new AbortController();
  if (pressed) undo?.();
  pressed = undefined;
}

/** Gives the last select its own look back, if its list has closed. */
export function releasePicker(): void {
  if (!pressed || pressed.matches(':open')) return;
  undo?.();
  pressed = undefined;
}
