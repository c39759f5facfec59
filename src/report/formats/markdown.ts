import { plainLine } from '../../base/plain-text.js';
import type { EpisodeKey } from '../../records/episode.js';
import type { Analysis } from '../analysis/analysis.js';
import { list, money, whole } from '../format.js';
import {
  disagreementTable,
  escalationTable,
  mainPairTable,
  savingSentences,
} from '../tables/comparison-tables.js';
import { failureTable, repeatTable, TEXT_CELLS } from '../tables/route-tables.js';
import { scopedHeadline, shownVerdicts } from '../tables/verdicts.js';
import { markdownDocument, markdownList, markdownTable, markdownText } from './markdown-layout.js';
import { MAIN_TABLES } from './terminal.js';

const DETAIL_TABLES = [escalationTable, mainPairTable, repeatTable, failureTable, disagreementTable];

function mixSentences({ mix, ceilings, hybrids }: Analysis): string[] {
  const tasksOf = (what: string, keys: EpisodeKey[] | null): string[] =>
    keys?.length ? [`${what} on ${list([...new Set(keys.map(({ task }) => task))], 20)}.`] : [];
  return [
    ...mix.sentences,
    ...ceilings.map(({ sentence }) => sentence),
    ...hybrids.flatMap((hybrid) => [
      ...savingSentences(hybrid),
      ...tasksOf(`${hybrid.label} wasted an escalation`, hybrid.wasted),
      ...tasksOf(`${hybrid.label} missed an escalation`, hybrid.missed),
    ]),
  ];
}

export function renderMarkdown(analysis: Analysis): string {
  const { title, meaning, warnings, spent, kind, needModel } = analysis;
  const mix = mixSentences(analysis);
  const tokens = `${spent.estimated ? 'about ' : ''}${whole(spent.tokens)} tokens`;
  return markdownDocument([
    `## ${markdownText(title)}`,
    ...shownVerdicts(analysis).flatMap((verdict) => [
      `**${markdownText(scopedHeadline(verdict))}** ${markdownText(verdict.atVolume)}`.trim(),
      markdownText(verdict.reasons.join(' ')),
      verdict.command === undefined ? null : `    ${plainLine(verdict.command)}`,
    ]),
    meaning && `> ${markdownText(meaning)}`,
    markdownList(warnings),
    ...MAIN_TABLES.map((table) => markdownTable(table(analysis, TEXT_CELLS))),
    mix.length > 0 ? `### The task mix\n\n${markdownList(mix)}` : null,
    ...DETAIL_TABLES.map((table) => markdownTable(table(analysis, TEXT_CELLS))),
    needModel.length > 0 ? `### Needs a real model\n\n${markdownText(needModel.join(', '))}` : null,
    kind === 'real'
      ? markdownText(`All recorded episodes, errors included: ${tokens}; cost ${money(spent.cost)}.`)
      : null,
  ]);
}
