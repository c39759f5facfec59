import { html, type TemplateResult } from 'lit-html';
import type { ColumnName } from '../../analysis/columns.js';

/** How many colours report.css names. */
const COLOURS = 16;
const DASHES = ['none', '7 4', '2 3', '10 3 2 3'];

/** How a column is drawn: a colour for its route, the same for every model, and a dash for its model. */
export interface Series {
  colour: string;
  dash: string;
}

export function seriesOf(columns: ColumnName[], label: string): Series {
  const column = columns.find((each) => each.label === label);
  const place = (of: 'route' | 'model'): number =>
    [...new Set(columns.map((each) => each[of]))].findIndex((name) => name === column?.[of]);
  return {
    colour: `var(--series-${place('route') % COLOURS})`,
    dash: DASHES[place('model') % DASHES.length]!,
  };
}

/** A column's name beside its colour, with any model set apart from the route. */
export function seriesName(columns: ColumnName[], { label, route, model }: ColumnName): TemplateResult {
  const swatch = html`<i class="swatch" style="background: ${seriesOf(columns, label).colour}"></i>`;
  return html`${swatch}${route}${label === route ? '' : html` <small>${model}</small>`}`;
}
