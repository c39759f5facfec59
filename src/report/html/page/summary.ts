import { html, nothing, type TemplateResult } from 'lit-html';
import type { Analysis } from '../../analysis/analysis.js';
import { money, whole } from '../../format.js';
import { isCrowded } from '../../analysis/selection.js';
import type { ReportData } from '../data.js';
import { ceilingCard } from './hybrid.js';
import { latencyCard } from './latency.js';
import { mixCard } from './mix.js';
import { matchupsCard, pairsCard } from './pairs.js';
import { paragraphs } from './parts.js';
import { aimsCard, categoriesCard, failuresCard, routesCard } from './routes.js';
import { successCard } from './success.js';

const dark = matchMedia('(prefers-color-scheme: dark)');

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const now = dataset.theme ?? (dark.matches ? 'dark' : 'light');
  dataset.theme = now === 'dark' ? 'light' : 'dark';
}

/** The address's fragment is taken, so these are buttons and not anchors. */
function jump(label: string, id: string): TemplateResult {
  const go = (): void => {
    const target = document.getElementById(id);
    target?.scrollIntoView();
    target?.focus({ preventScroll: true });
  };
  return html`<button class="button" @click=${go}>${label}</button>`;
}

function verdictCard({ verdict, meaning, warnings }: Analysis): TemplateResult {
  return html`<section class="card verdict" aria-label="Verdict">
    <h2>Verdict</h2>
    <p class="lead">${verdict.headline}</p>
    ${paragraphs([...(meaning ? [meaning] : []), verdict.reasons.join(' ')])}
    ${warnings.map((warning) => html`<p class="notice">${warning}</p>`)}
  </section>`;
}

function footer({ info, analysis: { spent } }: ReportData): TemplateResult {
  const { viewport, device, scope, locale } = info.settings;
  const versions = Object.entries(info.versions).map((pair) => pair.join(' '));
  return html`<footer class="note">
    The recorded episodes used ${spent.estimated ? 'about ' : ''}${whole(spent.tokens)}
    tokens${spent.cost?.length ? ` and cost ${money(spent.cost)}` : nothing}. Started ${info.startedAt};
    window ${viewport.width}×${viewport.height}${device ? ` (${device})` : ''}, ${scope} scope, ${locale};
    ${versions.join(', ')}.
  </footer>`;
}

/** The parts of the page that never change, with room for the grid and the viewer. */
export function summary(data: ReportData, grid: Element, viewer: Element): TemplateResult {
  const { analysis } = data;
  // Many routes, or long labels, need the page's whole width.
  const pair =
    isCrowded(analysis) || analysis.columns.some(({ label }) => label.length > 14) ? 'pair wide' : 'pair';
  return html`<main>
      <header class="toolbar">
        <h1>routebench <small>${analysis.title}</small></h1>
        <div class="toolbar">
          ${jump('Tasks', 'tasks')} ${jump('Task mix', 'mix')}
          <button class="button" @click=${switchTheme}>Light / dark</button>
        </div>
      </header>
      ${verdictCard(analysis)}
      <div class=${pair}>${successCard(analysis)} ${latencyCard(analysis)}</div>
      ${routesCard(analysis)} ${matchupsCard(analysis)} ${aimsCard(analysis)} ${pairsCard(analysis)}
      <section class="card" id="tasks" tabindex="-1" aria-label="Tasks">
        <h2>
          Tasks <small>Open a cell to see what each route saw and did. Arrow keys move between cells.</small>
        </h2>
        ${grid}
      </section>
      <div class=${pair} id="mix" tabindex="-1">${mixCard(analysis)} ${categoriesCard(analysis)}</div>
      <div class=${pair}>${ceilingCard(analysis)} ${failuresCard(analysis)}</div>
      ${footer(data)}
    </main>
    ${viewer}`;
}
