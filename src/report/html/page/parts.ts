import { html, nothing, type TemplateResult } from 'lit-html';

/** A column of a table: its heading and what it shows of a row. `false` leaves it out. */
export type Field<T> = [heading: string, of: (row: T) => unknown] | false;

/** The first field names the row. */
export function table<T>(label: string, rows: T[], fields: Field<T>[]): TemplateResult {
  const shown = fields.filter((field) => field !== false);
  const cells = (row: T): TemplateResult[] =>
    shown.map(([, of], index) =>
      index === 0 ? html`<th scope="row">${of(row)}</th>` : html`<td>${of(row)}</td>`,
    );
  return html`<div class="scroller" tabindex="0" role="group" aria-label=${label}>
    <table>
      <thead>
        <tr>
          ${shown.map(([heading]) => html`<th scope="col">${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) =>
            html`<tr>
              ${cells(row)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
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
