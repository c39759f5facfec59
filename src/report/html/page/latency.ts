import { html, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis/analysis.js';
import { duration } from '../../format.js';
import { latencyTable } from '../../tables/route-tables.js';
import { bareTable, card, htmlCells } from './elements.js';

const PHASES = ['observe', 'model', 'act', 'settle'] as const;

/** A bar for each route's mean time, split by phase, over the table of percentiles. */
export function latencyCard(analysis: Analysis): TemplateResult | undefined {
  const columns = analysis.columns.filter(({ latency }) => latency.total);
  if (columns.length === 0) return undefined;
  const style = htmlCells(analysis);
  const phases = PHASES.filter((phase) => columns.some(({ latency }) => latency[phase]));
  const longest = Math.max(...columns.map(({ latency }) => latency.total!.mean)) || 1;
  const legend = phases.map(
    (phase) => html`<span><i class="swatch" style="background: var(--phase-${phase})"></i>${phase}</span>`,
  );
  const bars = columns.map((column) => {
    const parts = phases.map((phase) => {
      const width = (100 * (column.latency[phase]?.mean ?? 0)) / longest;
      return html`<i title=${phase} style="width: ${width}%; background: var(--phase-${phase})"></i>`;
    });
    return html`<span>${style.name(column)}</span><span class="phases">${parts}</span>
      <span>mean ${duration(column.latency.total!.mean)}</span>`;
  });
  const figure = html`<figure>
    <figcaption class="legend">${legend}</figcaption>
    <div class="time-bars">${bars}</div>
  </figure>`;
  const table = latencyTable(analysis, style);
  return card(table.title, [figure, bareTable(table)], table.note);
}
