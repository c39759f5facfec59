import { html, nothing, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis/analysis.js';
import type { ColumnFigures } from '../../analysis/figures.js';
import { NEEDS_MODEL } from '../../format.js';
import type { Table } from '../../tables/tables.js';
import { seriesName } from './series.js';

/** A column of a table: its heading and what it shows of a row. `false` leaves it out. */
export type Field<T> = [heading: unknown, of: (row: T) => unknown] | false;

/** Past this many rows, a table scrolls within its card. */
const LONG = 32;

/** The first field names the row. Each of the `unread` routes gets a last row that says it needs a real model. */
export function table<T>(
  label: string,
  rows: T[],
  fields: Field<T>[],
  unread: string[] = [],
): TemplateResult {
  const shown = fields.filter((field) => field !== false);
  const cells = (row: T): TemplateResult[] =>
    shown.map(([, of], index) =>
      index === 0 ? html`<th scope="row">${of(row)}</th>` : html`<td>${of(row)}</td>`,
    );
  const unreadCells = (route: string): TemplateResult[] => [
    html`<th scope="row">${route}</th>`,
    html`<td class="unread" colspan=${shown.length - 1}>${NEEDS_MODEL}</td>`,
  ];
  return html`<div
    class="scroller ${rows.length > LONG ? 'long' : ''}"
    tabindex="0"
    role="group"
    aria-label=${label}
  >
    <table>
      <thead>
        <tr>
          ${shown.map(([heading]) => html`<th scope="col">${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${[...rows.map(cells), ...unread.map(unreadCells)].map(
          (row) =>
            html`<tr>
              ${row}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

/** A table with a row for each route, read by the mock or not. */
export function routeTable(
  label: string,
  { columns, routesNeedModel, verdict }: Analysis,
  fields: Field<ColumnFigures>[],
  rows = columns,
): TemplateResult {
  const name = (column: ColumnFigures): TemplateResult =>
    html`${seriesName(columns, column)}
    ${column.label === verdict.choice ? html`<small class="tag">recommended</small>` : nothing}`;
  return table(label, rows, [['Route', name], ...fields], routesNeedModel);
}

/** For a table that has a column for each route. */
export function unreadFields({ routesNeedModel }: Analysis): Field<unknown>[] {
  return routesNeedModel.map((route) => [route, () => html`<span class="unread">${NEEDS_MODEL}</span>`]);
}

/** One of the tables that the terminal shows too. */
export function plainTable({ title, head, rows }: Table): TemplateResult {
  return table(
    title,
    rows,
    head.map((heading, index) => [heading, (row) => row[index]]),
  );
}

export function card(title: string, content: unknown, note?: string): TemplateResult {
  return html`<section class="card" aria-label=${title}>
    <h2>${title}</h2>
    ${content} ${note ? html`<p class="note">${note}</p>` : nothing}
  </section>`;
}

export function paragraphs(sentences: string[]): TemplateResult[] {
  return sentences.map((sentence) => html`<p>${sentence}</p>`);
}
