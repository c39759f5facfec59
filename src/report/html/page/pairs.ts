import { html, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis/analysis.js';
import { count, gapWithInterval, points, pValue } from '../../format.js';
import type { Pair } from '../../analysis/pairs.js';
import { shownPairs } from '../../analysis/selection.js';
import { matchupTable } from '../../tables/run-tables.js';
import { card, paragraphs, plainTable, table } from './parts.js';

function pairTable(label: string, pairs: Pair[], kind: Analysis['kind']): TemplateResult {
  // One route against many is named once, above the table.
  const sameA = pairs.length > 3 && pairs.every(({ a }) => a === pairs[0]?.a);
  const better = ({ a, winner }: Pair): unknown =>
    winner ? html`<b>${winner === a ? 'A' : 'B'}</b>` : 'neither';
  return table(label, pairs, [
    sameA ? ['B', ({ b }) => b] : ['A against B', ({ a, b }) => html`${a} <small>against</small> ${b}`],
    ['A − B, points (95% interval)', ({ difference }) => gapWithInterval(difference)],
    ['Corrected p', ({ adjustedP }) => pValue(adjustedP)],
    [kind === 'mock' ? 'Shown to carry more' : 'Shown to be better', better],
    ['Tasks won by A', ({ aWins }) => aWins],
    ['Tasks won by B', ({ bWins }) => bWins],
    ['Tasks compared', ({ tasks }) => tasks],
    pairs.some(({ unpaired }) => unpaired) && ['Unpaired episodes', ({ unpaired }) => unpaired],
  ]);
}

export function pairsCard(analysis: Analysis): TemplateResult | undefined {
  const { pairs: all, kind } = analysis;
  if (all.length === 0) return undefined;
  const { pairs, which } = shownPairs(analysis);
  const rest = html`<details>
    <summary>All ${count(all.length, 'pair')}</summary>
    ${pairTable('All paired differences', all, kind)}
  </details>`;
  const shown = pairTable('Paired differences', pairs, kind);
  const note = `${count(all.length, 'pair')}, compared task by task. Each interval is for its own pair; p has Holm's correction for all of them.`;
  return card('Route against route', which ? [paragraphs([`A is ${which}.`]), shown, rest] : shown, note);
}

export function matchupsCard(analysis: Analysis): TemplateResult | undefined {
  if (analysis.matchups.length === 0) return undefined;
  const shown = matchupTable(analysis, ({ label }) => label);
  const note =
    analysis.kind === 'mock'
      ? 'A route loses an episode when it fails on a page that the other passed.'
      : `A route matches another when it is shown to be within ${points(analysis.margin)} of it.`;
  return card(
    'The same for less?',
    Array.isArray(shown) ? paragraphs(shown) : [paragraphs([`${shown.title}.`]), plainTable(shown)],
    note,
  );
}
