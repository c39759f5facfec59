// A snapshot as users' code gets it: with `lines` and `hints`, which are rendered from its structure.
import type { Control, Snapshot } from '../../browser/snapshot-types.js';
import { hintsOf, linesOf, renderControl, renderLines } from '../text/page-text.js';

export interface PublicControl extends Control {
  /** Further state, ready to print: `required`, `type=date`, `placeholder="…"`, `icon="trash"`. */
  hints?: string[];
}

export interface PublicSnapshot extends Snapshot {
  controls: PublicControl[];
  /** In reading order: a line of text, a control, or `''` between blocks. */
  lines: (string | PublicControl)[];
}

/** Adds `hints` to the control itself, since the driver knows a control by identity. */
export function withHints(control: Control): PublicControl {
  const hints = hintsOf(control);
  return hints.length > 0 ? Object.assign(control, { hints }) : control;
}

export function publicSnapshot(snapshot: Snapshot): PublicSnapshot {
  return { ...snapshot, controls: snapshot.controls.map(withHints), lines: linesOf(snapshot) };
}

/** The text that the `text` route sends, from `lines` and `hints` as the user's route has left them. */
export function pageText({ snapshot }: { snapshot: Pick<PublicSnapshot, 'lines'> }): string {
  return `Page text:\n${renderLines(snapshot.lines, (control) => renderControl(control, control.hints ?? []))}`;
}
