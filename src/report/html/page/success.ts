import { dot, ruleX, ruleY } from '@observablehq/plot';
import { html, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis/analysis.js';
import { sharedCurrency } from '../../analysis/figures.js';
import { count, marked, money, whole } from '../../format.js';
import { isCrowded } from '../../analysis/selection.js';
import { chart, labelWidth, pointLabels, SUCCESS_FRAME, SUCCESS_HEIGHT } from './chart.js';
import { card } from './parts.js';
import { type PriceAxis, ranking } from './ranking.js';
import { seriesOf } from './series.js';

/** Money if every column has a price in one currency, and tokens otherwise. */
function priceAxis({ columns, volume, spent, complete }: Analysis): PriceAxis {
  const figure = complete ? 'forVolume' : 'perEpisode';
  const currency = sharedCurrency(columns.flatMap(({ cost }) => cost[figure] ?? [null]));
  if (currency !== null)
    return {
      what: 'cost',
      label: `Cost of ${complete ? count(volume, 'episode') : 'an episode'}, ${currency}`,
      of: ({ cost }) => cost[figure]?.[0]?.amount ?? 0,
      say: ({ cost }) => money(cost[figure]),
    };
  return {
    what: 'tokens',
    label: `Tokens an episode${spent.estimated ? ', estimated' : ''}`,
    of: ({ tokens }) => tokens.perEpisode ?? 0,
    say: ({ tokens }) => marked(tokens.estimated, whole(tokens.perEpisode)),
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
  if (isCrowded(analysis))
    return card(
      title,
      ranking(analysis, axis),
      'Success is drawn from 0 to 100%. Intervals are clustered by task.',
    );
  const furthest = Math.max(...points.map(({ x }) => x)) * 1.05 || 1;
  const scatter = chart(`${title}. The table of routes has the same figures.`, (width) => {
    const marginRight = Math.min(labelWidth(points.map(({ label }) => label)), width / 2);
    const across = width - marginRight - SUCCESS_FRAME.marginLeft;
    return {
      ...SUCCESS_FRAME,
      marginRight,
      x: { domain: [0, furthest], ticks: across / 80, label: axis.label, labelAnchor: 'center' },
      marks: [
        ruleY([0], { strokeOpacity: 0.4 }),
        ruleX(points, { x: 'x', y1: 'low', y2: 'high', stroke: 'colour', strokeWidth: 2, marker: 'tick' }),
        pointLabels(points, { x: across / furthest, y: SUCCESS_HEIGHT }, marginRight),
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
