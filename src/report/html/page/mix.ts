import { dot, link, ruleX, text } from '@observablehq/plot';
import { html, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis/analysis.js';
import { count, list, percent } from '../../format.js';
import { groupCoinciding, type MixLine, type Mix, successAt } from '../../analysis/mix.js';
import { chart, SUCCESS_FRAME } from './chart.js';
import { card, paragraphs, seriesOf } from './elements.js';

const MOST_LINES = 6;

/** The lines to draw, in groups that coincide: first those that cross, then the highest at this run's mix. */
function drawnLines({ lines, flips, visualShare }: Mix): MixLine[][] {
  const named = new Set(flips.flatMap(({ below, above }) => [below, above]));
  const rank = (group: MixLine[]): number =>
    Number(group.some(({ label }) => named.has(label))) * 2 + successAt(group[0]!, visualShare);
  return groupCoinciding(lines)
    .sort((a, b) => rank(b) - rank(a))
    .slice(0, MOST_LINES);
}

export function mixCard({ mix, columns }: Analysis): TemplateResult | undefined {
  if (mix.lines.length < 2) return undefined;
  const groups = drawnLines(mix);
  const lines = groups.map((group) => {
    const [first, labels] = [group[0]!, group.map(({ label }) => label)];
    return { ...first, ...seriesOf(columns, first.label), label: list(labels, 3) };
  });
  const described = lines.map(
    ({ label, plain, visual }) =>
      `${label}: ${percent(visual)} of visual tasks and ${percent(plain)} of others.`,
  );
  const crossing = chart(described.join(' '), (width) => ({
    ...SUCCESS_FRAME,
    marginRight: 20,
    x: {
      domain: [0, 1],
      tickFormat: '.0%',
      ticks: width / 160,
      label: 'Share of tasks that are visual',
      labelAnchor: 'center',
    },
    marks: [
      ruleX([mix.visualShare], { strokeDasharray: '3 3' }),
      text(['this run'], { x: mix.visualShare, frameAnchor: 'top', dy: -16, textAnchor: 'start' }),
      lines.map((line) =>
        link([line], {
          x1: 0,
          y1: 'plain',
          x2: 1,
          y2: 'visual',
          stroke: 'colour',
          strokeWidth: 2.5,
          strokeDasharray: line.dash,
        }),
      ),
      dot(lines, { x: 1, y: 'visual', fill: 'colour' }),
    ],
  }));
  // A legend can wrap, where a long name beside its line would have to be cut.
  const keys = lines.map(
    ({ label, colour, dash }) =>
      html`<span>
        <svg width="30" height="8" aria-hidden="true">
          <path d="M0 4h30" stroke=${colour} stroke-width="2.5" stroke-dasharray=${dash} />
        </svg>
        ${label}
      </span>`,
  );
  const figure = html`<figure>
    ${crossing}
    <figcaption class="legend">${keys}</figcaption>
  </figure>`;
  const hidden = mix.lines.length - groups.flat().length;
  const note =
    'A visual task needs something that is drawn, not written. The lines carry no intervals.' +
    (hidden > 0 ? ` Left out: ${count(hidden, 'other line')}.` : '');
  return card('If the task mix were different', [paragraphs(mix.sentences), figure], note);
}
