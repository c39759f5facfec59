import { axisY, barX, ruleX, text } from '@observablehq/plot';
import { html, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis.js';
import type { ColumnFigures, Latency } from '../../figures.js';
import { duration, NONE } from '../../format.js';
import { chart, labelWidth } from './chart.js';
import { card, type Field, table } from './parts.js';

const PHASES = ['observe', 'model', 'act', 'settle'] as const;
const ROW_HEIGHT = 30;

function bars(columns: ColumnFigures[], phases: (keyof Latency)[]): TemplateResult {
  const parts = columns.flatMap(({ label, latency }) =>
    phases.map((phase) => ({ label, ms: latency[phase]?.mean ?? 0, phase, fill: `var(--phase-${phase})` })),
  );
  const totals = columns.map(({ label, latency }) => ({ label, ms: latency.total?.mean ?? 0 }));
  const labels = columns.map(({ label }) => label);
  return chart('Mean time of an episode by phase. The table below has the figures.', (width) => {
    const marginLeft = Math.min(labelWidth(labels), width / 2);
    return {
      height: columns.length * ROW_HEIGHT,
      marginTop: 0,
      marginBottom: 0,
      marginLeft,
      marginRight: 90,
      color: { type: 'identity' },
      x: { axis: null },
      y: { domain: labels, padding: 0.25 },
      marks: [
        axisY({ label: null, tickSize: 0, lineWidth: marginLeft / 12, textOverflow: 'ellipsis' }),
        barX(parts, { y: 'label', x: 'ms', fill: 'fill', title: 'phase', insetRight: 1 }),
        text(totals, {
          y: 'label',
          x: 'ms',
          text: ({ ms }: { ms: number }) => `mean ${duration(ms)}`,
          textAnchor: 'start',
          dx: 6,
        }),
        ruleX([0], { strokeOpacity: 0.4 }),
      ],
    };
  });
}

export function latencyCard({ columns: all, kind }: Analysis): TemplateResult | undefined {
  const columns = all.filter(({ latency }) => latency.total);
  if (columns.length === 0) return undefined;
  const phases = PHASES.filter((phase) => columns.some(({ latency }) => latency[phase]));
  const field = (phase: keyof Latency, heading: string = phase): Field<ColumnFigures> => [
    heading,
    ({ latency: { [phase]: timing } }) =>
      timing ? html`${duration(timing.p50)}<small class="under">${duration(timing.p95)}</small>` : NONE,
  ];
  const content = html`<div class="legend">
      ${phases.map((phase) => html`<span><i class="swatch" style="background: var(--phase-${phase})"></i>${phase}</span>`)}
    </div>
    ${bars(columns, phases)}
    ${table('Time by phase', columns, [
      ['p50 / p95', ({ label }) => label],
      ...phases.map((phase) => field(phase)),
      field('total'),
      kind !== 'mock' && field('wait', 'retry waits'),
    ])}`;
  return kind === 'mock'
    ? card(
        'Harness time of an episode',
        content,
        "No model was called, and the scripted reader's time is left out.",
      )
    : card('Time of an episode', content, 'Waits for retries and rate limits are not in the total.');
}
