import { dot, ruleX, ruleY } from '@observablehq/plot';
import { html, type TemplateResult } from 'lit-html';
import { styleMap } from 'lit-html/directives/style-map.js';
import type { Analysis } from '../../analysis/analysis.js';
import { type ColumnFigures, sharedCurrency } from '../../analysis/figures.js';
import { count, approximately, money, NONE, whole, withInterval } from '../../format.js';
import { isCrowded } from '../../tables/layout.js';
import { routeTable } from '../../tables/route-tables.js';
import { chart, labelWidth, pointLabels, SUCCESS_FRAME, SUCCESS_HEIGHT } from './chart.js';
import { bareTable, card, htmlCells, seriesOf } from './elements.js';

/** What success is set against. */
interface PriceAxis {
  what: string;
  label: string;
  of: (column: ColumnFigures) => number;
  describe: (column: ColumnFigures) => string;
}

const LONGEST_POINT_LABEL = 14;

/** Whether every point of a scatter plot could be labelled in full, even on a phone. */
export function fitsScatterPlot(analysis: Analysis): boolean {
  return !isCrowded(analysis) && analysis.columns.every(({ label }) => label.length <= LONGEST_POINT_LABEL);
}

/** Success beside price, with the best first. It replaces a scatter plot that would not fit. */
function ranking(analysis: Analysis, axis: PriceAxis): TemplateResult {
  const { columns } = analysis;
  const successOf = ({ success }: ColumnFigures): number => success?.value ?? -1;
  // An unfinished run ranks nothing.
  const ranked = analysis.complete
    ? columns.toSorted((a, b) => successOf(b) - successOf(a) || axis.of(a) - axis.of(b))
    : columns;
  const highestPrice = Math.max(...columns.map(axis.of)) || 1;
  const track = (
    column: ColumnFigures,
    shares: object,
    shapes: TemplateResult,
    text: string,
  ): TemplateResult => {
    const style = styleMap({ '--tone': seriesOf(columns, column.label).colour, ...shares });
    return html`<span class="gauge" style=${style}><span class="track">${shapes}</span>${text}</span>`;
  };
  const interval = (column: ColumnFigures): TemplateResult | string => {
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
  const price = (column: ColumnFigures): TemplateResult | string =>
    column.success
      ? track(
          column,
          { '--from': 0, '--to': axis.of(column) / highestPrice },
          html`<i class="bar"></i>`,
          axis.describe(column),
        )
      : NONE;
  return bareTable(
    routeTable('Routes by success', { ...analysis, columns: ranked }, htmlCells(analysis), [
      ['Success (95% CI)', interval],
      [axis.label, price],
    ]),
  );
}

/** Money if every column has a price in one currency, and tokens otherwise. */
function priceAxis({ columns, volume, spent, complete }: Analysis): PriceAxis {
  const figure = complete ? 'forVolume' : 'perEpisode';
  const currency = sharedCurrency(columns.flatMap(({ cost }) => cost[figure] ?? [null]));
  if (currency !== null)
    return {
      what: 'cost',
      label: `Cost of ${complete ? count(volume, 'episode') : 'an episode'}, ${currency}`,
      of: ({ cost }) => cost[figure]?.[0]?.amount ?? 0,
      describe: ({ cost }) => money(cost[figure]),
    };
  return {
    what: 'tokens',
    label: `Tokens per episode${spent.estimated ? ', estimated' : ''}`,
    of: ({ tokens }) => tokens.perEpisode ?? 0,
    describe: ({ tokens }) => approximately(tokens.estimated, whole(tokens.perEpisode)),
  };
}

export function successCard(analysis: Analysis): TemplateResult {
  const axis = priceAxis(analysis);
  const title = `Success against ${axis.what}`;
  const points = analysis.columns.flatMap((column) => {
    const { label, success } = column;
    return success
      ? { label, ...success, x: axis.of(column), y: success.value, ...seriesOf(analysis.columns, label) }
      : [];
  });
  if (points.length === 0) return card(title, html`<p>No episode was scored.</p>`);
  if (!fitsScatterPlot(analysis))
    return card(
      title,
      ranking(analysis, axis),
      'Success is drawn from 0 to 100%. Intervals are clustered by task.',
    );
  const furthest = Math.max(...points.map(({ x }) => x)) * 1.05 || 1;
  const scatter = chart(`${title}. The table of routes has the same figures.`, (width) => {
    const marginRight = labelWidth(points.map(({ label }) => label));
    const across = width - marginRight - SUCCESS_FRAME.marginLeft;
    return {
      ...SUCCESS_FRAME,
      marginRight,
      x: { domain: [0, furthest], ticks: across / 80, label: axis.label, labelAnchor: 'center' },
      marks: [
        ruleY([0], { strokeOpacity: 0.4 }),
        ruleX(points, { x: 'x', y1: 'low', y2: 'high', stroke: 'colour', strokeWidth: 2, marker: 'tick' }),
        pointLabels(points, { x: across / furthest, y: SUCCESS_HEIGHT }),
        dot(points, { x: 'x', y: 'y', fill: 'colour', r: 6, stroke: 'var(--card)' }),
      ],
    };
  });
  return card(
    title,
    scatter,
    'Higher and further left is better. Bars are 95% intervals, clustered by task.',
  );
}
