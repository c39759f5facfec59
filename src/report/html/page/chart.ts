import { link, type Markish, plot, type PlotOptions, text } from '@observablehq/plot';
import { html, type TemplateResult } from 'lit-html';
import { ref } from 'lit-html/directives/ref.js';

const LABEL = { height: 15, perLetter: 7.5, gap: 10 };

/** About how wide the longest of some labels is drawn, with its gap. */
export function labelWidth(labels: string[]): number {
  return Math.max(0, ...labels.map(({ length }) => length)) * LABEL.perLetter + LABEL.gap;
}

/** The width inside a card on A4, in CSS pixels. */
const PRINT_WIDTH = 680;

/** A chart as wide as its card, drawn again when that changes and for printing. */
export function chart(description: string, optionsFor: (width: number) => PlotOptions): TemplateResult {
  const watch = (holder?: Element): void => {
    if (!holder) return;
    let drawnAt = 0;
    const draw = (width: number): void => {
      if (width === drawnAt || width === 0) return;
      drawnAt = width;
      holder.replaceChildren(plot({ width, ...optionsFor(width) }));
    };
    const fit = (): void => draw(holder.clientWidth);
    // Drawing changes the holder's height, which an observer may not do from within its callback.
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(holder);
    addEventListener('beforeprint', () => draw(PRINT_WIDTH));
    addEventListener('afterprint', fit);
  };
  return html`<div class="chart" role="img" aria-label=${description} ${ref(watch)}></div>`;
}

export interface LabelledPoint {
  label: string;
  x: number;
  /** From 0 to 1. */
  y: number;
  colour: string;
}

/** Names to the right of points, moved up or down where they would overlap. `scale` is in pixels a unit. */
export function pointLabels(points: LabelledPoint[], scale: { x: number; y: number }): Markish {
  const placed: (LabelledPoint & { from: number })[] = [];
  const line = LABEL.height / scale.y;
  const overlap = (a: LabelledPoint, b: LabelledPoint): boolean =>
    Math.abs(a.y - b.y) < line * 0.99 &&
    Math.abs(a.x - b.x) * scale.x < labelWidth([(a.x < b.x ? a : b).label]);
  for (const point of points.toSorted((a, b) => b.y - a.y)) {
    const moved = { ...point, from: point.y };
    const obstacles = [...placed, ...points.filter(({ x }) => x > point.x)];
    while (obstacles.some((other) => overlap(moved, other))) moved.y += point.y > 0.3 ? -line : line;
    placed.push(moved);
  }
  const style = { textAnchor: 'start', fontWeight: 600, stroke: 'var(--card)', strokeWidth: 4 } as const;
  const end = ({ x }: LabelledPoint): number => x + (LABEL.gap - 1) / scale.x;
  const moved = placed.filter(({ y, from }) => y !== from);
  return [
    link(moved, { x1: 'x', y1: 'from', x2: end, y2: 'y', stroke: 'colour' }),
    text(placed, { x: 'x', y: 'y', text: 'label', fill: 'colour', dx: LABEL.gap, ...style }),
  ];
}

/** What the charts of success share. */
export const SUCCESS_FRAME = {
  height: 300,
  marginTop: 30,
  marginBottom: 40,
  marginLeft: 44,
  color: { type: 'identity' },
  y: { domain: [0, 1], tickFormat: '.0%', ticks: 5, grid: true, label: 'Success' },
} satisfies PlotOptions;

export const SUCCESS_HEIGHT = SUCCESS_FRAME.height - SUCCESS_FRAME.marginTop - SUCCESS_FRAME.marginBottom;
