import { dot, link, ruleX, text } from '@observablehq/plot';
import { html, nothing, type TemplateResult } from 'lit-html';
import type { EpisodeKey, EscalationCause } from '../../../records/episode.js';
import type { Analysis } from '../../analysis.js';
import { count, gapWithInterval, NONE, percent, pValue } from '../../format.js';
import type { HybridFigures } from '../../hybrid.js';
import type { CategoryRow, Cell } from '../../mix.js';
import { chart, labelWidth, pointLabels, seriesColour, SUCCESS_FRAME, SUCCESS_HEIGHT } from './chart.js';
import { ESCALATIONS } from './labels.js';
import { card, type Field, paragraphs, table } from './parts.js';
import { linkTo } from './place.js';

export function pairsCard({ pairs, kind }: Analysis): TemplateResult | undefined {
  if (pairs.length === 0) return undefined;
  const content = table('Paired differences', pairs, [
    ['A against B', ({ a, b }) => html`${a} <small>against</small> ${b}`],
    ['A − B, points (95% interval)', ({ difference }) => gapWithInterval(difference)],
    ['Corrected p', ({ adjustedP }) => pValue(adjustedP)],
    [
      kind === 'mock' ? 'Shown to carry more' : 'Shown to be better',
      ({ winner }) => (winner ? html`<b>${winner}</b>` : 'neither'),
    ],
    ['Tasks won by A', ({ aWins }) => aWins],
    ['Tasks won by B', ({ bWins }) => bWins],
    ['Tasks compared', ({ tasks }) => tasks],
    pairs.some(({ unpaired }) => unpaired) && ['Unpaired episodes', ({ unpaired }) => unpaired],
  ]);
  const note = `${count(pairs.length, 'pair')}, compared task by task. Each interval is for its own pair; p has Holm's correction for all of them.`;
  return card('Route against route', content, note);
}

export function categoriesCard({ categories, columns }: Analysis): TemplateResult {
  const meter = (cell: Cell | undefined, index: number): TemplateResult | string =>
    cell?.scored
      ? html`<span class="meter" style="--share: ${cell.success}; --tone: ${seriesColour(index)}">
          ${percent(cell.success)} <small>${cell.passed}/${cell.scored}</small>
        </span>`
      : NONE;
  return card(
    'Success by category',
    table('Categories', categories, [
      ['Category', ({ category }) => category],
      ['Share of mix', ({ share }) => percent(share)],
      ...columns.map(({ label }, index): Field<CategoryRow> => [
        label,
        ({ cells }) => meter(cells[index], index),
      ]),
    ]),
  );
}

export function mixCard({ mix, columns }: Analysis): TemplateResult | undefined {
  if (mix.lines.length < 2) return undefined;
  const lines = mix.lines.map((line) => {
    const colour = seriesColour(columns.findIndex(({ label }) => label === line.label));
    return { ...line, colour, x: 1, y: line.visual };
  });
  const described = lines.map(
    ({ label, plain, visual }) =>
      `${label} passes ${percent(visual)} of visual tasks and ${percent(plain)} of others.`,
  );
  const crossing = chart(described.join(' '), (width) => ({
    ...SUCCESS_FRAME,
    marginRight: Math.min(labelWidth(lines.map(({ label }) => label)), width / 2),
    x: {
      domain: [0, 1],
      tickFormat: '.0%',
      ticks: width / 110,
      label: 'Share of tasks that are visual',
      labelAnchor: 'center',
    },
    marks: [
      ruleX([mix.visualShare], { strokeDasharray: '3 3' }),
      text(['this run'], { x: mix.visualShare, frameAnchor: 'top', dy: -16, textAnchor: 'start' }),
      link(lines, { x1: 0, y1: 'plain', x2: 1, y2: 'visual', stroke: 'colour', strokeWidth: 2.5 }),
      dot(lines, { x: 1, y: 'visual', fill: 'colour' }),
      pointLabels(lines, { x: width, y: SUCCESS_HEIGHT }),
    ],
  }));
  const note = 'A visual task needs something that is drawn, not written. The lines carry no intervals.';
  return card('If the task mix were different', [paragraphs(mix.sentences), crossing], note);
}

function episodeLinks(summary: string, keys: EpisodeKey[] | null): TemplateResult | typeof nothing {
  if (!keys?.length) return nothing;
  const links = keys.map(({ seed, repeat, ...names }) => {
    const which = `${seed > 1 ? `, seed ${seed}` : ''}${repeat > 1 ? `, repeat ${repeat}` : ''}`;
    const href = linkTo({ ...names, seed: String(seed), repeat: String(repeat) });
    return html`<a href=${href}>${names.task}${which}</a>`;
  });
  return html`<details>
    <summary>${keys.length} ${summary}</summary>
    <div class="links">${links}</div>
  </details>`;
}

function escalations({ sentences, causes, useful, wasted, missed }: HybridFigures): TemplateResult {
  const why = Object.entries(causes).map(
    ([cause, times]) =>
      html`<li>${count(times, 'escalation')} because ${ESCALATIONS[cause as EscalationCause]}</li>`,
  );
  return html`${paragraphs(sentences)}
    <ul>
      ${why}
    </ul>
    ${episodeLinks('rescued: it escalated and passed where text failed', useful)}
    ${episodeLinks('wasted: it escalated where text passed', wasted)}
    ${episodeLinks('missed: it failed with no image where a route with one passed', missed)}`;
}

export function ceilingCard({ ceilings, hybrids }: Analysis): TemplateResult | undefined {
  if (ceilings.length + hybrids.length === 0) return undefined;
  return card('What mixing routes can gain', [
    paragraphs(ceilings.map(({ sentence }) => sentence)),
    hybrids.map(escalations),
  ]);
}
