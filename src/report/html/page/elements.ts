// The page's building blocks: cards, tables, and the colour of each route.
import { html, nothing, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis/analysis.js';
import type { ColumnName } from '../../analysis/columns.js';
import { NEEDS_MODEL } from '../../format.js';
import type { CellStyle } from '../../tables/route-tables.js';
import type { Table } from '../../tables/tables.js';

/** How many colours report.css names. */
const COLOURS = 16;
const DASHES = ['none', '7 4', '2 3', '10 3 2 3'];
/** Past this many rows, a table scrolls within its card. */
const MOST_ROWS = 32;
/** A cell with more letters than this holds words, and may wrap. */
const LONGEST_FIGURE = 24;

/** How a column is drawn: a colour for its route, the same for every model, and a dash for its model. */
export function seriesOf(columns: ColumnName[], label: string): { colour: string; dash: string } {
  const column = columns.find((each) => each.label === label);
  const indexOf = (part: 'route' | 'model'): number =>
    [...new Set(columns.map((each) => each[part]))].findIndex((name) => name === column?.[part]);
  return {
    colour: `var(--series-${indexOf('route') % COLOURS})`,
    dash: DASHES[indexOf('model') % DASHES.length]!,
  };
}

export function htmlCells(analysis: Analysis): CellStyle<TemplateResult> {
  const colourOf = (label: string): string => seriesOf(analysis.columns, label).colour;
  const modelOf = ({ label, route, model }: ColumnName): unknown =>
    label === route ? nothing : html`<small class="model-name">${model}</small>`;
  // A tag has no room to say which verdict it comes from, so it is shown only if they all agree.
  const isRecommended = (label: string): boolean =>
    [analysis.verdict, analysis.verdictOnTheseTasks].every((verdict) => !verdict || verdict.choice === label);
  return {
    name: (column) =>
      html`<i class="swatch" style="background: ${colourOf(column.label)}"></i>${column.route}
        ${isRecommended(column.label) ? html`<small class="tag">recommended</small>` : nothing}
        ${modelOf(column)}`,
    difference: (a, b) =>
      html`${a.route} ${a.model === b.model ? nothing : modelOf(a)} − ${b.route} ${modelOf(b)}`,
    twoFigures: (first, second) => html`${first}<small class="under">${second}</small>`,
    meter: (text, success, { label }) =>
      html`<span class="meter" style="--share: ${success}; --tone: ${colourOf(label)}">${text}</span>`,
  };
}

/** The table alone, without its title and note. */
export function bareTable({
  title,
  head,
  rows,
  routesNeedModel = [],
}: Table<TemplateResult>): TemplateResult {
  const row = (name: unknown, cells: unknown): TemplateResult =>
    html`<tr>
      <th scope="row">${name}</th>
      ${cells}
    </tr>`;
  const needsModel = html`<td class="needs-model" colspan=${head.length - 1}>${NEEDS_MODEL}</td>`;
  const classes = rows.length > MOST_ROWS ? 'scroller long' : 'scroller';
  return html`<div class=${classes} tabindex="0" role="group" aria-label=${title}>
    <table style="--columns: ${head.length}">
      <thead>
        <tr>
          ${head.map((heading) => html`<th scope="col" class=${typeof heading === 'string' ? 'lines' : nothing}>${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(([name, ...cells]) =>
          row(
            name,
            cells.map(
              (cell) =>
                html`<td
                  class=${typeof cell === 'string' && cell.length > LONGEST_FIGURE ? 'words' : nothing}
                >
                  ${cell}
                </td>`,
            ),
          ),
        )}
        ${routesNeedModel.map((route) => row(route, needsModel))}
      </tbody>
    </table>
  </div>`;
}

const noteLine = (note?: string): unknown => (note ? html`<p class="note">${note}</p>` : nothing);

/** A table under its title, for a card that holds other things too. Nothing if it has no rows. */
export function titledTable(table: Table<TemplateResult>): TemplateResult | undefined {
  if (table.rows.length === 0) return undefined;
  return html`<h3>${table.title}</h3>
    ${bareTable(table)} ${noteLine(table.note)}`;
}

export function card(title: string, content: unknown, note?: string): TemplateResult {
  return html`<section class="card" aria-label=${title}>
    <h2>${title}</h2>
    ${content} ${noteLine(note)}
  </section>`;
}

/** A card that is one table. Nothing if it has no rows. */
export function tableCard(table: Table<TemplateResult>): TemplateResult | undefined {
  return table.rows.length > 0 ? card(table.title, bareTable(table), table.note) : undefined;
}

export function paragraphs(sentences: string[]): TemplateResult[] {
  return sentences.map((sentence) => html`<p>${sentence}</p>`);
}

export function collapsed(summary: string, content: unknown): TemplateResult {
  return html`<details class="screen-only">
    <summary>${summary}</summary>
    ${content}
  </details>`;
}
