// The tables and sentences that set routes against each other.
import type { Analysis } from '../analysis/analysis.js';
import type { ColumnName } from '../analysis/columns.js';
import type { HybridFigures } from '../analysis/hybrid.js';
import { type Pair, pairsWith } from '../analysis/pairs.js';
import type { TaskRow } from '../analysis/task-results.js';
import { count, gapWithInterval, list, NONE, percent, points, pValue, whole } from '../format.js';
import { isCrowded, MOST_ACROSS, tasksByGap } from './layout.js';
import { type CellStyle, passesText, type TableDefinition } from './route-tables.js';
import { type Table, type TableField, tableOf } from './tables.js';

const columnNamed = ({ columns }: Analysis, label: string): ColumnName =>
  columns.find((column) => column.label === label)!;

export function pairTable<Markup>(
  analysis: Analysis,
  style: CellStyle<Markup>,
  title: string,
  pairs: Pair[],
): Table<Markup> {
  const { pairs: all, kind } = analysis;
  const table = tableOf<Pair, Markup>(title, pairs, [
    ['Pair', ({ a, b }) => style.difference(columnNamed(analysis, a), columnNamed(analysis, b))],
    ['Points (95% CI)', ({ difference }) => gapWithInterval(difference)],
    ['Tasks won', ({ aWins }) => whole(aWins)],
    ['Tasks lost', ({ bWins }) => whole(bWins)],
    pairs.some(({ unpaired }) => unpaired) && ['Unpaired episodes', ({ unpaired }) => whole(unpaired)],
    [`p (Holm, of ${count(all.length, 'pair')})`, ({ adjustedP }) => pValue(adjustedP)],
    [
      kind === 'mock' ? 'Shown to carry more' : 'Shown better',
      ({ winner }) => (winner ? style.name(columnNamed(analysis, winner)) : NONE),
    ],
  ]);
  return {
    ...table,
    note:
      'Compared task by task. Each interval is for its own pair; p is corrected for all pairs.' +
      (analysis.complete ? '' : ' It counts every missing score against the route that is ahead.'),
  };
}

/**
 * All pairs while they are few, and else the leader's. The correction is over all pairs, so picking the leader
 * after the fact flatters no p-value. An unfinished run has no leader, and shows the pairs of its first route.
 */
export function mainPairTable<Markup>(analysis: Analysis, style: CellStyle<Markup>): Table<Markup> {
  const { pairs, columns, complete } = analysis;
  if (columns.length <= MOST_ACROSS)
    return pairTable(analysis, style, 'Paired differences in success', pairs);
  const leader = columns.reduce((a, b) => ((b.success?.value ?? -1) > (a.success?.value ?? -1) ? b : a));
  const { label } = complete ? leader : columns[0]!;
  const title = `${label}${complete ? ', with the highest success,' : ''} against each of the others`;
  return pairTable(analysis, style, title, pairsWith(label, pairs));
}

export const matchupTable: TableDefinition = (analysis, style) => {
  const mock = analysis.kind === 'mock';
  return {
    ...tableOf('Each variant against its base, and each hybrid against "both"', analysis.matchups, [
      ['Route', ({ label }) => style.name(columnNamed(analysis, label))],
      ['Against', ({ against }) => columnNamed(analysis, against).route],
      ['Finding', ({ finding }) => finding],
      ['Relative\nprice', ({ price }) => (price ? `${percent(price.ratio)} ${price.unit}` : NONE)],
      mock
        ? ['Episodes\ngained', ({ gained }) => whole(gained)]
        : ['Points\n(95% CI)', ({ difference }) => gapWithInterval(difference)],
    ]),
    note: mock
      ? 'A route loses an episode when it fails on a page that the other passed.'
      : `A route matches another when it is shown to be within ${points(analysis.margin)} of it.`,
  };
};

export const escalationTable: TableDefinition = (analysis, style) => {
  const causes = new Set(analysis.hybrids.flatMap((hybrid) => Object.keys(hybrid.causes)));
  return {
    ...tableOf('Escalations to an image', analysis.hybrids, [
      ['Route', ({ label }) => style.name(columnNamed(analysis, label))],
      ['Episodes with one', ({ escalated }) => whole(escalated)],
      ['Rescued', ({ useful }) => whole(useful?.length ?? null)],
      ['Wasted', ({ wasted }) => whole(wasted?.length ?? null)],
      ['Missed', ({ missed }) => whole(missed?.length ?? null)],
      ...[...causes].map((cause): TableField<HybridFigures> => [
        `Cause: ${cause.replaceAll('-', ' ')}`,
        (hybrid) => whole(hybrid.causes[cause] ?? 0),
      ]),
    ]),
    note: 'Rescued: it escalated and passed where text failed. Wasted: it escalated where text passed. Missed: it failed with no image where a route with one passed.',
  };
};

/** How hybrid's observations compare with vision's in size, if both passed any episode. */
export function savingSentences({ label, againstVision: saving }: HybridFigures): string[] {
  if (!saving) return [];
  return [
    `On the ${count(saving.tasks, 'task')} that it and vision solve, ${label} observes with ${percent(saving.ratio)} ` +
      `of vision's tokens (~${whole(saving.hybrid)} against ~${whole(saving.vision)}).`,
  ];
}

export function disagreementTable(analysis: Analysis): Table {
  const { columns } = analysis;
  const disputed = tasksByGap(analysis).filter(
    ({ cells }) => new Set(cells.flatMap(({ success }) => success ?? [])).size > 1,
  );
  const behindTheBest = ({ cells }: TaskRow): string => {
    const best = Math.max(...cells.map(({ success }) => success ?? 0));
    const behind = cells.flatMap((cell, index) =>
      (cell.success ?? best) < best ? `${columns[index]!.label} ${passesText(cell)}` : [],
    );
    return list(behind, 6);
  };
  const fields: TableField<TaskRow>[] = isCrowded(analysis)
    ? [['Behind the best', behindTheBest]]
    : columns.map(({ label }, index) => [label, ({ cells }) => passesText(cells[index]!)]);
  return tableOf('Tasks on which routes differ', disputed, [['Task', ({ id }) => id], ...fields]);
}
