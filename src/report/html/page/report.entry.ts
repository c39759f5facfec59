import { nothing, render } from 'lit-html';
import { DATA_ID, type ReportData } from '../data.js';
import { grid } from './grid.js';
import { currentState, gridState, linkTo } from './view-state.js';
import './styles/report.css';
import { rowsOf } from './rows.js';
import { summary } from './summary.js';
import './styles/tables.css';
import { TraceStore } from './traces.js';
import './styles/viewer.css';
import { viewer } from './viewer.js';

const data = JSON.parse(document.getElementById(DATA_ID)?.textContent ?? '') as ReportData;
const { analysis } = data;
const rows = rowsOf(data);
const traces = new TraceStore(data.episodes, show);
const viewerData = { rows, columns: analysis.columns, traces, mock: analysis.kind === 'mock' };
const gridHolder = Object.assign(document.createElement('div'), { className: 'stack' });
const dialog = document.createElement('dialog');

/** Brings the step or episode that the address names into view. */
function reveal(): void {
  dialog.querySelector('.routes [aria-current=true]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
  const step = dialog.querySelector<HTMLElement>('.step[aria-current=true]');
  const episode = dialog.querySelector('.episode[aria-current=true] .overview');
  (step ?? episode)?.scrollIntoView({ block: step ? 'start' : 'nearest', inline: 'nearest' });
  step?.focus({ preventScroll: true });
}

function show(): void {
  const state = currentState();
  document.title = `${state.task ?? analysis.title} · routebench`;
  render(grid(rows, analysis, state), gridHolder);
  render(state.task ? viewer(viewerData, state) : nothing, dialog);
  if (!state.task) return dialog.close();
  if (!dialog.open) dialog.showModal();
  reveal();
}

dialog.setAttribute('aria-labelledby', 'viewer-title');
dialog.addEventListener('close', () => {
  const state = currentState();
  if (state.task && !dialog.open) location.hash = linkTo(gridState(state));
});
addEventListener('hashchange', show);
render(summary(data, gridHolder, dialog), document.body);
show();
