import { html, nothing, type TemplateResult } from 'lit-html';
import { storedLoopSettings } from '../../../records/loop-settings.js';
import type { Analysis } from '../../analysis/analysis.js';
import { count, money, whole } from '../../format.js';
import { mainPairTable, matchupTable, pairTable } from '../../tables/comparison-tables.js';
import * as tables from '../../tables/route-tables.js';
import { type ShownVerdict, shownVerdicts } from '../../tables/verdicts.js';
import type { ReportData } from '../data.js';
import { hybridCard } from './hybrid.js';
import { latencyCard } from './latency.js';
import { mixCard } from './mix.js';
import { bareTable, card, collapsed, htmlCells, paragraphs, tableCard, titledTable } from './elements.js';
import { fitsScatterPlot, successCard } from './success.js';

const dark = matchMedia('(prefers-color-scheme: dark)');

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const now = dataset.theme ?? (dark.matches ? 'dark' : 'light');
  dataset.theme = now === 'dark' ? 'light' : 'dark';
}

/** A button that scrolls to a section. An anchor would overwrite the view that the address's fragment holds. */
function jumpButton(label: string, id: string): TemplateResult {
  const go = (): void => {
    const target = document.getElementById(id);
    target?.scrollIntoView();
    target?.focus({ preventScroll: true });
  };
  return html`<button class="button" @click=${go}>${label}</button>`;
}

function verdictBlock({ scope, headline, atVolume, reasons, command }: ShownVerdict): TemplateResult {
  return html`<div class="verdict">
    <h2>${scope ?? 'Verdict'}</h2>
    <p class="lead">${headline}</p>
    ${atVolume ? html`<p class="saving">${atVolume}</p>` : nothing}
    <ul>
      ${reasons.map((reason) => html`<li>${reason}</li>`)}
    </ul>
    ${command ? html`<pre>${command}</pre>` : nothing}
  </div>`;
}

function verdictCard(analysis: Analysis): TemplateResult {
  const { meaning, warnings } = analysis;
  return html`<section class="card" aria-label="Verdict">
    ${shownVerdicts(analysis).map(verdictBlock)} ${paragraphs(meaning ? [meaning] : [])}
    ${warnings.map((warning) => html`<p class="notice">${warning}</p>`)}
  </section>`;
}

function routesCard(analysis: Analysis): TemplateResult {
  const shown = [tables.successTable, tables.lenientTable, tables.costTable, tables.repeatTable];
  const content = shown.map((table) => titledTable(table(analysis, htmlCells(analysis))));
  const note = 'An episode is one try at one task. Means are over scored episodes; errors are not failures.';
  return card('Routes', content, note);
}

function pairsCard(analysis: Analysis): TemplateResult | undefined {
  const { pairs } = analysis;
  if (pairs.length === 0) return undefined;
  const main = mainPairTable(analysis, htmlCells(analysis));
  const all = pairTable(analysis, htmlCells(analysis), `All ${count(pairs.length, 'pair')}`, pairs);
  const rest = main.rows.length < pairs.length ? collapsed(all.title, bareTable(all)) : undefined;
  return card('Route against route', [titledTable(main), rest]);
}

function footer({ info, analysis: { spent } }: ReportData): TemplateResult {
  const { viewport, device, scope, locale } = info.settings;
  const { actions, calls, memory } = storedLoopSettings(info.settings);
  const versions = Object.entries(info.versions).map((pair) => pair.join(' '));
  return html`<footer class="note">
    The recorded episodes used ${spent.estimated ? 'about ' : ''}${whole(spent.tokens)}
    tokens${spent.cost?.length ? ` and cost ${money(spent.cost)}` : nothing}. Started ${info.startedAt};
    window ${viewport.width}×${viewport.height}${device ? ` (${device})` : ''}, ${scope} scope, ${locale}; up
    to ${count(actions, 'action')} a reply, as ${calls}, with a ${memory}; ${versions.join(', ')}.
  </footer>`;
}

/** The parts of the page that never change, with room for the grid and the viewer. */
export function summary(data: ReportData, grid: Element, viewer: Element): TemplateResult {
  const { analysis } = data;
  const cardOf = (table: tables.TableDefinition): unknown => tableCard(table(analysis, htmlCells(analysis)));
  const categories = tables.categoryTable(analysis, htmlCells(analysis));
  return html`<main>
      <header class="toolbar">
        <h1>routebench <small>${analysis.title}</small></h1>
        <div class="toolbar screen-only">
          ${jumpButton('Tasks', 'tasks')}
          <button class="button" @click=${switchTheme}>Light / dark</button>
        </div>
      </header>
      ${verdictCard(analysis)}
      <div class="pair ${fitsScatterPlot(analysis) ? '' : 'wide'}">
        ${successCard(analysis)}
        ${tableCard({ ...categories, note: 'The categories where routes differ most come first.' })}
      </div>
      ${routesCard(analysis)} ${cardOf(matchupTable)} ${pairsCard(analysis)}
      <section class="card" id="tasks" tabindex="-1" aria-label="Tasks">
        <h2>Tasks</h2>
        <p class="note">
          The tasks where routes differ most come first.
          <span class="screen-only"
            >Open a cell to see what each route saw and did. Arrow keys move between cells.</span
          >
        </p>
        ${grid}
      </section>
      ${latencyCard(analysis)} ${mixCard(analysis)} ${hybridCard(analysis)} ${cardOf(tables.aimTable)}
      ${cardOf(tables.failureTable)} ${footer(data)}
    </main>
    ${viewer}`;
}
