import { axisY, barX, ruleX, text } from '@observablehq/plot';
import { html, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis/analysis.js';
import type { ColumnFigures, Latency } from '../../analysis/figures.js';
import { duration, NONE } from '../../format.js';
import { isCrowded } from '../../analysis/selection.js';
import { chart, labelWidth, shortened } from './chart.js';
import { card, type Field, routeTable } from './parts.js';

const PHASES = ['observe', 'model', 'act', 'settle'] as const;
const ROW_HEIGHT = { few: 30, many: 22 };

function bars(columns: ColumnFigures[], phases: (keyof Latency)[]): TemplateResult {
  const parts = columns.flatMap(({ label, latency }) =>
    phases.map((phase) => ({ label, ms: latency[phase]?.mean ?? 0, phase, fill: `var(--phase-${phase})` })),
  );
  const totals = columns.map(({ label, latency }) => ({ label, ms: latency.total?.mean ?? 0 }));
  const labels = columns.map(({ label }) => label);
  return chart('Mean time of an episode by phase. The table below has the figures.', (width) => {
    const marginLeft = Math.min(labelWidth(labels), width / 2);
    return {
      height: columns.length * ROW_HEIGHT[columns.length > 8 ? 'many' : 'few'],
      marginTop: 0,
      marginBottom: 0,
      marginLeft,
      marginRight: 90,
      color: { type: 'identity' },
      x: { axis: null },
      y: { domain: labels, padding: 0.25 },
      marks: [
        axisY({ label: null, tickSize: 0, tickFormat: (label: string) => shortened(label, marginLeft) }),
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

export function latencyCard(analysis: Analysis): TemplateResult | undefined {
  const { kind } = analysis;
  const columns = analysis.columns.filter(({ latency }) => latency.total);
  if (columns.length === 0) return undefined;
  const phases = PHASES.filter((phase) => columns.some(({ latency }) => latency[phase]));
  const field = (phase: keyof Latency, heading: string = phase): Field<ColumnFigures> => [
    heading,
    ({ latency: { [phase]: timing } }) =>
      timing ? html`${duration(timing.p50)}<small class="under">${duration(timing.p95)}</small>` : NONE,
  ];
  const queued = columns.some(({ latency }) => latency.queue?.mean);
  const figures = routeTable('Time by phase', analysis, [
    ...phases.map((phase) => field(phase)),
    field('total'),
    kind !== 'mock' && field('wait', 'retry waits'),
    queued && field('queue', 'CPU queue'),
  ]);
  const content = html`<div class="legend">
      ${phases.map((phase) => html`<span><i class="swatch" style="background: var(--phase-${phase})"></i>${phase}</span>`)}
    </div>
    ${bars(columns, phases)}
    ${
      isCrowded(analysis)
        ? html`<details>
            <summary>p50 and p95 of each phase</summary>
            ${figures}
          </details>`
        : figures
    }`;
  const note = [
    'The table has p50 over p95.',
    kind === 'mock'
      ? "No model was called, and the scripted reader's time is left out."
      : 'Waits for retries and rate limits are not in the total.',
    queued && "Time in the queue for this machine's CPU is in no phase and no total.",
  ];
  return card(
    kind === 'mock' ? 'Harness time of an episode' : 'Time of an episode',
    content,
    note.filter(Boolean).join(' '),
  );
}
