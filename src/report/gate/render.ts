import { decimal, duration, gapWithInterval, list, money, NONE, percent, signed, whole } from '../format.js';
import { markdownDocument, markdownList, markdownTable, markdownText } from '../formats/markdown-layout.js';
import { MOST_ACROSS } from '../tables/layout.js';
import { type TableField, type Table, tableOf } from '../tables/tables.js';
import { blocks, paragraph, terminalTable } from '../formats/terminal-layout.js';
import type { ColumnChange, Sides, TaskChange } from './change.js';
import { type Comparison, findingsOf } from './compare.js';

const LABELS = { regression: 'Regression', unjudged: 'Not judged', note: 'Note' };

function fromTo<T>({ base, next }: Sides<T>, say: (value: T) => string): string {
  return say(base) === say(next) ? say(next) : `${say(base)} → ${say(next)}`;
}

/** An exact comparison has no interval and seldom a price, so it fits one table. */
function changeTables({ columns, method, tokensEstimated, routesNeedModel }: Comparison): Table[] {
  if (columns.length === 0) return [];
  const growth = ({ base, next }: Sides<number>): string =>
    whole(base) === whole(next) || base === 0 ? '' : ` (${signed((next / base - 1) * 100)}%)`;
  const route: TableField<ColumnChange> = ['Route', (c) => c.label];
  const success: TableField<ColumnChange>[] = [
    route,
    ['Episodes', (c) => whole(c.episodes)],
    ['Success', (c) => fromTo(c.success, percent)],
  ];
  const spending: (TableField<ColumnChange> | false)[] = [
    ['Steps', (c) => fromTo(c.steps, decimal)],
    [tokensEstimated ? 'Tokens\n(estimated)' : 'Tokens', (c) => fromTo(c.tokens, whole) + growth(c.tokens)],
    columns.some(({ cost }) => cost.base ?? cost.next) && ['Cost', (c) => fromTo(c.cost, money)],
    columns.some(({ ms }) => ms) && ['Time', ({ ms }) => (ms ? fromTo(ms, duration) : NONE)],
  ];
  const title = 'Baseline → this run, on the episodes that both scored';
  if (method === 'exact') return [{ ...tableOf(title, columns, [...success, ...spending]), routesNeedModel }];
  return [
    tableOf(title, columns, [
      ...success,
      ['Change in points\n(95% CI)', (c) => gapWithInterval(c.difference)],
    ]),
    tableOf('Per episode', columns, [route, ...spending]),
  ];
}

/** The tasks that flipped. The losses of a mock or replay are left out, since the findings name them. */
function flips({ columns, method }: Comparison, most: number): string[] {
  // A real model flips some task on every route, so among many routes only those that fell are worth reading.
  const all = method === 'exact' || columns.length <= MOST_ACROSS;
  return columns.flatMap(({ label, tasks, success }) => {
    if (!all && success.next >= success.base) return [];
    const line = (way: string, flipped: (change: TaskChange) => boolean): string[] => {
      const ids = tasks.filter(flipped).map(({ task }) => task);
      return ids.length > 0 ? [`${way} on ${label}: ${list(ids, most)}.`] : [];
    };
    return [
      ...line('Worse', ({ lost, gained }) => method !== 'exact' && lost > gained),
      ...line('Better', ({ lost, gained }) => lost < gained),
    ];
  });
}

const findings = (comparison: Comparison): string[] =>
  findingsOf(comparison).map(({ level, text }) => `${LABELS[level]}: ${text}`);

export function comparisonText(comparison: Comparison): string {
  const { headline, reasons, meaning } = comparison;
  return blocks(
    ...changeTables(comparison).map(terminalTable),
    flips(comparison, 6).map((flip) => paragraph(flip, '- ')),
    paragraph(meaning ?? ''),
    findings(comparison).map((finding) => paragraph(finding, '! ')),
    [headline, ...reasons].map((sentence) => paragraph(sentence)),
  );
}

export function comparisonMarkdown(comparison: Comparison): string {
  const { headline, reasons, meaning } = comparison;
  const flipped = flips(comparison, 30);
  return markdownDocument([
    `## ${markdownText(headline)}`,
    markdownList(findings(comparison)),
    markdownText(reasons.join(' ')),
    ...changeTables(comparison).map(markdownTable),
    flipped.length > 0 ? `### Tasks that flipped\n\n${markdownList(flipped)}` : null,
    meaning && `> ${markdownText(meaning)}`,
  ]);
}
