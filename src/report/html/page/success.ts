import { dot, ruleX, ruleY } from '@observablehq/plot';
import { html, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis.js';
import type { ColumnFigures } from '../../figures.js';
import { decimal, money, NONE, percent, whole, withInterval } from '../../format.js';
import { chart, labelWidth, pointLabels, seriesColour, SUCCESS_FRAME, SUCCESS_HEIGHT } from './chart.js';
import { card, type Field, table } from './parts.js';

interface Axis {
  what: string;
  label: string;
  of: (column: ColumnFigures) => number;
}

/** Money if every column has a price in one currency, and tokens otherwise. */
function priceAxis({ columns, volume, spent }: Analysis): Axis {
  const costs = columns.flatMap(({ cost }) => cost.forVolume ?? [null]);
  const currency = costs[0]?.currency;
  if (costs.every((cost) => cost && cost.currency === currency) && costs.some((cost) => cost?.amount))
    return {
      what: 'cost',
      label: `Cost of ${whole(volume)} episodes, ${currency}`,
      of: ({ cost }) => cost.forVolume?.[0]?.amount ?? 0,
    };
  return {
    what: 'tokens',
    label: `Tokens an episode${spent.estimated ? ', estimated' : ''}`,
    of: ({ tokens }) => tokens.perEpisode ?? 0,
  };
}

export function successCard(analysis: Analysis): TemplateResult {
  const axis = priceAxis(analysis);
  const title = `Success against ${axis.what}`;
  const points = analysis.columns.flatMap((column, index) => {
    const { label, success } = column;
    return success
      ? { label, ...success, x: axis.of(column), y: success.value, colour: seriesColour(index) }
      : [];
  });
  if (points.length === 0) return card(title, html`<p>No episode was scored.</p>`);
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

export function routesCard({ columns, volume, verdict }: Analysis): TemplateResult {
  const priced = columns.some(({ cost }) => cost.perEpisode?.length);
  const tokens = (column: ColumnFigures, value: number | null): string =>
    `${column.tokens.estimated && value !== null ? '~' : ''}${whole(value)}`;
  const name = (
    { label }: ColumnFigures,
    index = columns.findIndex((c) => c.label === label),
  ): TemplateResult =>
    html`<i class="swatch" style="background: ${seriesColour(index)}"></i>${label}
      ${label === verdict.choice ? html`<small class="tag">recommended</small>` : ''}`;
  const repeats = columns[0]?.passK.length ?? 1;
  const fields: Field<ColumnFigures>[] = [
    ['Route', name],
    ['Success (95% interval)', ({ success }) => html`<b>${withInterval(success)}</b>`],
    ['Passed', ({ counts }) => `${whole(counts.passed)} of ${whole(counts.scored)}`],
    columns.some(({ counts }) => counts.errors) && ['Errors', ({ counts }) => whole(counts.errors)],
    columns.some(({ counts }) => counts.missing) && ['Not played', ({ counts }) => whole(counts.missing)],
    repeats > 1 && [`All ${repeats} repeats pass`, ({ passK }) => percent(passK.at(-1)?.value ?? null)],
    ['Steps', ({ steps }) => decimal(steps)],
    ['Images', ({ images }) => decimal(images)],
    ['Tokens an episode', (column) => tokens(column, column.tokens.perEpisode)],
    ['Tokens a success', (column) => tokens(column, column.tokens.perSuccess)],
    priced && ['Cost a success', ({ cost }) => money(cost.perSuccess)],
    priced && [`Cost of ${whole(volume)} episodes`, ({ cost }) => money(cost.forVolume)],
  ];
  const notes = [
    'Means over scored episodes; errors are not failures.',
    columns.some((column) => column.tokens.estimated) && '~ marks an estimate.',
    !priced && 'No cost in money is known for this run.',
  ];
  return card('Routes', table('Figures by route', columns, fields), notes.filter(Boolean).join(' '));
}

export function failuresCard({ columns }: Analysis): TemplateResult | undefined {
  const reasonsOf = (kind: 'failReasons' | 'errorReasons', prefix: string): Field<ColumnFigures>[] =>
    [...new Set(columns.flatMap((column) => Object.keys(column[kind])))].map((reason) => [
      prefix + reason.replaceAll('-', ' '),
      (column) => column[kind][reason] ?? NONE,
    ]);
  const fields = [...reasonsOf('failReasons', ''), ...reasonsOf('errorReasons', 'error: ')];
  if (fields.length === 0) return undefined;
  return card(
    'Why episodes were lost',
    table('Reasons', columns, [['Route', ({ label }) => label], ...fields]),
  );
}
