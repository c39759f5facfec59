import type { EpisodeKey } from '../../records/episode.js';
import type { Analysis } from '../analysis/analysis.js';
import { gapWithInterval, list, listCounts, money, NONE, percent, pValue, whole } from '../format.js';
import type { Cell } from '../tables/grid.js';
import { markdownDocument, markdownList, markdownTable, markdownText } from './markdown-layout.js';
import { cellText, mainTables, routeTable } from '../tables/run-tables.js';
import { isCrowded, shownPairs } from '../analysis/selection.js';
import { type Table, tableOf } from '../tables/tables.js';

function pairTable(analysis: Analysis): Table {
  const { pairs, which } = shownPairs(analysis);
  return tableOf(`Route against route, on the same pages${which ? `: ${which}` : ''}`, pairs, [
    ['Pair', ({ a, b }) => `${a} − ${b}`],
    ['Points (95% CI)', ({ difference }) => gapWithInterval(difference)],
    ['Tasks won', ({ aWins }) => whole(aWins)],
    ['Tasks lost', ({ bWins }) => whole(bWins)],
    pairs.some(({ unpaired }) => unpaired) && ['Unpaired episodes', ({ unpaired }) => whole(unpaired)],
    [
      which ? `p (Holm, of ${whole(analysis.pairs.length)} pairs)` : 'p (Holm)',
      ({ adjustedP }) => pValue(adjustedP),
    ],
    ['Shown better', ({ winner }) => winner ?? NONE],
  ]);
}

function repeatTable({ columns, routesNeedModel }: Analysis): Table {
  const repeated = columns.filter(({ passK }) => passK.length > 1);
  return {
    title: 'Passing every time',
    head: ['Route', ...(repeated[0]?.passK ?? []).map(({ k }) => `pass^${k}`)],
    rows: repeated.map(({ label, passK }) => [label, ...passK.map(({ value }) => percent(value))]),
    unread: routesNeedModel,
  };
}

function reasonTable(analysis: Analysis): Table {
  return routeTable('What went wrong', analysis, [
    ['Route', ({ label }) => label],
    ['Failures', ({ failReasons }) => listCounts(failReasons) || NONE],
    ['Errors', ({ errorReasons }) => listCounts(errorReasons) || NONE],
    ['Bad replies', ({ replies }) => whole(replies.bad)],
    ['Repaired replies', ({ replies }) => whole(replies.repaired)],
  ]);
}

function disagreementTable(analysis: Analysis): Table {
  const { tasks, columns } = analysis;
  const title = 'Tasks on which routes differ';
  const disputed = tasks.filter(
    ({ cells }) => new Set(cells.flatMap(({ success }) => success ?? [])).size > 1,
  );
  const behind = (cells: Cell[]): string[] => {
    const best = Math.max(...cells.map(({ success }) => success ?? 0));
    return cells.flatMap((cell, index) =>
      (cell.success ?? best) < best ? `${columns[index]!.label} ${cellText(cell)}` : [],
    );
  };
  if (isCrowded(analysis))
    return tableOf(title, disputed, [
      ['Task', ({ id }) => id],
      ['Behind the best', ({ cells }) => list(behind(cells), 6)],
    ]);
  return {
    title,
    head: ['Task', ...columns.map(({ label }) => label)],
    rows: disputed.map(({ id, cells }) => [id, ...cells.map(cellText)]),
  };
}

function mixSentences({ mix, ceilings, hybrids }: Analysis): string[] {
  const tasksOf = (what: string, keys: EpisodeKey[] | null): string[] =>
    keys?.length ? [`${what}: ${list([...new Set(keys.map(({ task }) => task))], 20)}.`] : [];
  return [
    ...mix.sentences,
    ...ceilings.map(({ sentence }) => sentence),
    ...hybrids.map(({ sentences, escalated, causes, wasted, missed }) =>
      [
        ...sentences,
        ...(escalated > 0 ? [`Causes of escalation: ${listCounts(causes)}.`] : []),
        ...tasksOf('Wasted on', wasted),
        ...tasksOf('Missed on', missed),
      ].join(' '),
    ),
  ];
}

export function renderMarkdown(analysis: Analysis): string {
  const { title, meaning, verdict, warnings, spent, kind, needModel } = analysis;
  const mix = mixSentences(analysis);
  const tokens = `${spent.estimated ? 'about ' : ''}${whole(spent.tokens)} tokens`;
  return markdownDocument([
    `## ${markdownText(title)}`,
    `**${markdownText(verdict.headline)}** ${markdownText(verdict.reasons.join(' '))}`.trim(),
    meaning && `> ${markdownText(meaning)}`,
    markdownList(warnings),
    ...mainTables(analysis, ({ label }) => label).map((part) =>
      typeof part === 'string' ? markdownText(part) : markdownTable(part),
    ),
    mix.length > 0 ? `### The task mix\n\n${markdownList(mix)}` : null,
    ...[pairTable, repeatTable, reasonTable, disagreementTable].map((table) =>
      markdownTable(table(analysis)),
    ),
    needModel.length > 0 ? `### Needs a real model\n\n${markdownText(needModel.join(', '))}` : null,
    kind === 'real'
      ? markdownText(`All recorded episodes, errors included: ${tokens}; cost ${money(spent.cost)}.`)
      : null,
  ]);
}
