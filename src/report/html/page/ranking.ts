import { html, type TemplateResult } from 'lit-html';
import { styleMap } from 'lit-html/directives/style-map.js';
import type { Analysis } from '../../analysis/analysis.js';
import type { ColumnFigures } from '../../analysis/figures.js';
import { NONE, withInterval } from '../../format.js';
import { routeTable } from './parts.js';
import { seriesOf } from './series.js';

/** What success is set against. */
export interface PriceAxis {
  what: string;
  label: string;
  of: (column: ColumnFigures) => number;
  say: (column: ColumnFigures) => string;
}

/** Success beside price, a row for each column and the best first, for when named points would hide each other. */
export function ranking(analysis: Analysis, axis: PriceAxis): TemplateResult {
  const { columns } = analysis;
  const successOf = ({ success }: ColumnFigures): number => success?.value ?? -1;
  // An unfinished run ranks nothing.
  const ranked = analysis.complete
    ? columns.toSorted((a, b) => successOf(b) - successOf(a) || axis.of(a) - axis.of(b))
    : columns;
  const dearest = Math.max(...columns.map(axis.of)) || 1;
  const track = (column: ColumnFigures, shares: object, marks: TemplateResult, text: string): unknown => {
    const style = styleMap({ '--tone': seriesOf(columns, column.label).colour, ...shares });
    return html`<span class="gauge" style=${style}><span class="track">${marks}</span>${text}</span>`;
  };
  const interval = (column: ColumnFigures): unknown => {
    if (!column.success) return NONE;
    const { low, high, value } = column.success;
    const shares = { '--from': low, '--to': high, '--at': value };
    return track(
      column,
      shares,
      html`<i class="range"></i><i class="point"></i>`,
      withInterval(column.success),
    );
  };
  const price = (column: ColumnFigures): unknown =>
    column.success
      ? track(
          column,
          { '--from': 0, '--to': axis.of(column) / dearest },
          html`<i class="bar"></i>`,
          axis.say(column),
        )
      : NONE;
  return routeTable(
    'Routes by success',
    analysis,
    [
      ['Success (95% interval)', interval],
      [axis.label, price],
    ],
    ranked,
  );
}
