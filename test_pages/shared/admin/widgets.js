// Small pieces of markup. An action is `{ label, icon, primary, disabled, run }`.
import { facts, html, onClick } from '/shared/kit.js';
import words from './words.js';

export const link = (path, label) => html`<a href="#/${path}">${label}</a>`;

/** `tones` gives `info`, `success`, `warning` or `danger` for the labels that are not plain grey. */
export const badge = (label, tones) => html`<span class="badge ${tones[label]}">${label}</span>`;

/** `level` is `good`, `warning` or `critical`. */
export const dot = (level) => html`<span class="dot level-${level}"></span>`;

export const meter = (level, percent) =>
  html`<span class="meter"><span class="level-${level}" style="width: ${percent}%"></span></span>`;

export const money = (amount) =>
  amount.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 });

export const button = ({ label, icon, primary, disabled }) =>
  html`<button
    type="button"
    class="${primary ? 'primary' : ''}"
    data-action="${label}"
    ${disabled ? 'disabled' : ''}
  >
    ${icon} ${label}
  </button>`;

export const iconButton = ({ label, icon, disabled }) =>
  html`<button
    type="button"
    class="icon"
    aria-label="${label}"
    title="${label}"
    data-action="${label}"
    ${disabled ? 'disabled' : ''}
  >
    ${icon}
  </button>`;

/** Makes the buttons under `root` run their actions. */
export function bindActions(root, actions) {
  onClick('[data-action]', ({ action }) => actions.find(({ label }) => label === action)?.run(), root);
}

export const pageHeading = (title, ...controls) =>
  html`<div class="row">
    <h1>${title}</h1>
    <div class="row push">${controls}</div>
  </div>`;

export const card = (title, content) =>
  html`<section class="card stack">
    <h2>${title}</h2>
    ${content}
  </section>`;

export const factsCard = (title, pairs) => card(title, facts(pairs));

/** A column is `{ title, key }`, with `render(row)` if the cell is more than its value, and `number` to align it right. */
export const cell = (row, { key, render, number }) =>
  html`<td class="${number ? 'number' : ''}">${render ? render(row) : row[key]}</td>`;

/** A short table with no filters or pages. */
export const tableCard = (title, columns, rows) =>
  html`<section class="card flush">
    <h2>${title}</h2>
    <table>
      <thead>
        <tr>
          ${columns.map(({ title, number }) => html`<th class="${number ? 'number' : ''}">${title}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) =>
            html`<tr>
              ${columns.map((column) => cell(row, column))}
            </tr>`,
        )}
      </tbody>
    </table>
    ${rows.length === 0 ? html`<p class="empty">${words.empty}</p>` : ''}
  </section>`;
