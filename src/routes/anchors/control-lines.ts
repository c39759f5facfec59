// How a control is written: its id and state, then its box, visibility and context.
import type { Context, Control, Obstacle, Snapshot } from '../../browser/snapshot-types.js';
import { withoutLineBreaks, renderPageText, stateWords } from '../text/page-text.js';
import type { IdentifiedControl } from '../../runtime/control-identity/pairing.js';
import { RowLabels } from '../../runtime/control-identity/row-labels.js';
import { groupBy } from '../../base/values.js';
import { truncate } from '../../base/text.js';

const LONGEST_QUOTE = 60;
const MAX_COVERED = 25;

export function shortQuote(text: string): string {
  return withoutLineBreaks(JSON.stringify(truncate(text, LONGEST_QUOTE)));
}

function titled(kind: string, texts: string[]): string {
  return texts.length > 0 ? `${kind} ${shortQuote(texts.join(' | '))}` : kind;
}

/** A control in a sentence. */
export function mention({ id, control }: IdentifiedControl): string {
  return `${id} ${control.role} ${shortQuote(control.name)}`;
}

export function nameObstacle({ kind, texts }: Obstacle): string {
  return titled(kind, texts);
}

/** Writes controls' lines in order. Each names its innermost context, and the outer ones that the line before did not. */
function lineWriter(all: IdentifiedControl[]): (each: IdentifiedControl) => string {
  const rows = new RowLabels();
  rows.learn(all);
  let before: string[] = [];
  return ({ id, control, contexts, visibility, coveredBy }) => {
    const { role, name, box } = control;
    const isInformative = (context: Context): boolean =>
      context.kind !== 'page' && !(context.row && name.startsWith(rows.leadingTexts(context).join(' ')));
    const titles = [
      ...new Set(contexts.filter(isInformative).map((each) => titled(each.kind, rows.leadingTexts(each)))),
    ];
    const named = titles.filter((title, index) => index === 0 || !before.includes(title));
    before = titles;
    return [
      `[${id}] ${role} ${JSON.stringify(name)}`,
      ...stateWords(control),
      `@${[box.x, box.y, box.width, box.height].map(Math.round).join()}`,
      ...(coveredBy ? ['covered'] : visibility ? [visibility] : []),
      ...(named.length > 0 ? [`in ${named.join(', ')}`] : []),
    ].join(' ');
  };
}

/** The covered controls, under what covers them. */
export function renderCovered(all: IdentifiedControl[]): string[] {
  const covered = all.filter(({ coveredBy }) => coveredBy);
  const write = lineWriter(all);
  const groups = groupBy(covered.slice(0, MAX_COVERED), ({ coveredBy }) => nameObstacle(coveredBy!));
  return [
    ...[...groups].flatMap(([name, group]) => [
      `Covered by ${name}:`,
      ...group.map(write).map(withoutLineBreaks),
    ]),
    ...(covered.length > MAX_COVERED ? ['More controls are covered.'] : []),
  ];
}

export function renderPage(snapshot: Snapshot, all: IdentifiedControl[]): string {
  const byControl = new Map<Control, IdentifiedControl>(all.map((each) => [each.control, each]));
  const write = lineWriter(all);
  return renderPageText(snapshot, (control) => write(byControl.get(control)!));
}
