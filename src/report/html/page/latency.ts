import { axisY, barX, ruleX, text } from '@observablehq/plot';
import { html, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis/analysis.js';
import type { ColumnFigures, Latency } from '../../analysis/figures.js';
import { duration } from '../../format.js';
import { isCrowded } from '../../tables/layout.js';
import { chart, labelWidth, shortened } from './chart.js';
import { latencyTable } from '../../tables/route-tables.js';
import { bareTable, card, collapsed, htmlCells } from './elements.js';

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
  const columns = analysis.columns.filter(({ latency }) => latency.total);
  if (columns.length === 0) return undefined;
  const phases = PHASES.filter((phase) => columns.some(({ latency }) => latency[phase]));
  const legend = phases.map(
    (phase) => html`<span><i class="swatch" style="background: var(--phase-${phase})"></i>${phase}</span>`,
  );
  const table = latencyTable(analysis, htmlCells(analysis));
  const figures = isCrowded(analysis)
    ? collapsed('p50 and p95 of each phase', bareTable(table))
    : bareTable(table);
  return card(
    table.title,
    [html`<div class="legend">${legend}</div>`, bars(columns, phases), figures],
    table.note,
  );
}
