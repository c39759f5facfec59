import { html, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis/analysis.js';
import type { ColumnFigures } from '../../analysis/figures.js';
import { decimal, marked, money, NONE, percent, whole, withInterval } from '../../format.js';
import type { CategoryRow, Cell } from '../../tables/grid.js';
import { routesRunDown } from '../../analysis/selection.js';
import { aimTable } from '../../tables/run-tables.js';
import { card, type Field, plainTable, routeTable, table, unreadFields } from './parts.js';
import { seriesOf } from './series.js';

export function routesCard(analysis: Analysis): TemplateResult {
  const { columns, volume } = analysis;
  const priced = columns.some(({ cost }) => cost.perEpisode?.length);
  const repeats = columns[0]?.passK.length ?? 1;
  const fields: Field<ColumnFigures>[] = [
    ['Success (95% interval)', ({ success }) => html`<b>${withInterval(success)}</b>`],
    ['Passed', ({ counts }) => `${whole(counts.passed)} of ${whole(counts.scored)}`],
    columns.some(({ counts }) => counts.errors) && ['Errors', ({ counts }) => whole(counts.errors)],
    columns.some(({ counts }) => counts.missing) && ['Not played', ({ counts }) => whole(counts.missing)],
    repeats > 1 && [`All ${repeats} repeats pass`, ({ passK }) => percent(passK.at(-1)?.value ?? null)],
    ['Steps', ({ steps }) => decimal(steps)],
    ['Images', ({ images }) => decimal(images)],
    ['Tokens an episode', ({ tokens }) => marked(tokens.estimated, whole(tokens.perEpisode))],
    ['Tokens a success', ({ tokens }) => marked(tokens.estimated, whole(tokens.perSuccess))],
    priced && ['Cost a success', ({ cost }) => money(cost.perSuccess)],
    priced && [`Cost of ${whole(volume)} episodes`, ({ cost }) => money(cost.forVolume)],
  ];
  const notes = [
    'Means over scored episodes; errors are not failures.',
    analysis.mix.weighted && 'The tasks are weighted, so success differs from passed ÷ scored.',
    columns.some((column) => column.tokens.estimated) && '~ marks an estimate.',
    !priced && 'No cost in money is known for this run.',
  ];
  return card('Routes', routeTable('Figures by route', analysis, fields), notes.filter(Boolean).join(' '));
}

export function aimsCard(analysis: Analysis): TemplateResult[] {
  const note =
    "A hit lands on the control that the model described, or on any control where it described none. Distances are to that control's edge, over the clicks that missed, before any correction.";
  return aimTable(analysis, ({ label }) => label).map((aims) => card(aims.title, plainTable(aims), note));
}

export function categoriesCard(analysis: Analysis): TemplateResult {
  const { categories, columns } = analysis;
  const meter = (cells: Cell[], column: ColumnFigures): TemplateResult | string => {
    const cell = cells[columns.indexOf(column)];
    return cell?.scored
      ? html`<span
          class="meter"
          style="--share: ${cell.success}; --tone: ${seriesOf(columns, column.label).colour}"
        >
          ${percent(cell.success)} <small>${cell.passed}/${cell.scored}</small>
        </span>`
      : NONE;
  };
  const ofCategory = ({ category, share, cells }: CategoryRow): Field<ColumnFigures> => [
    html`${category}<small class="under">${percent(share)} of mix</small>`,
    (column) => meter(cells, column),
  ];
  const content = routesRunDown(analysis)
    ? routeTable('Categories', analysis, categories.map(ofCategory))
    : table('Categories', categories, [
        ['Category', ({ category }) => category],
        ['Share of mix', ({ share }) => percent(share)],
        ...columns.map((column): Field<CategoryRow> => [column.label, ({ cells }) => meter(cells, column)]),
        ...unreadFields(analysis),
      ]);
  return card('Success by category', content);
}

export function failuresCard(analysis: Analysis): TemplateResult | undefined {
  const reasonsOf = (kind: 'failReasons' | 'errorReasons', prefix: string): Field<ColumnFigures>[] =>
    [...new Set(analysis.columns.flatMap((column) => Object.keys(column[kind])))].map((reason) => [
      prefix + reason.replaceAll('-', ' '),
      (column) => column[kind][reason] ?? NONE,
    ]);
  const fields = [...reasonsOf('failReasons', ''), ...reasonsOf('errorReasons', 'error: ')];
  if (fields.length === 0) return undefined;
  return card('Why episodes were lost', routeTable('Reasons', analysis, fields));
}
