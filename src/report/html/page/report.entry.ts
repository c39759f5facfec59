import { nothing, render } from 'lit-html';
import { DATA_ID, type ReportData } from '../data.js';
import { focusCell, grid, gridStateAt, setTabStop } from './grid.js';
import { currentState, linkTo, namesColumn, type ViewState } from './view-state.js';
import './styles/report.css';
import './styles/charts.css';
import { rowsOf } from './rows.js';
import { summary } from './summary.js';
import './styles/tables.css';
import { TraceStore } from './traces.js';
import './styles/viewer.css';
import './styles/print.css';
import { pageFromHeader, reveal, viewer } from './viewer.js';

const data = JSON.parse(document.getElementById(DATA_ID)?.textContent ?? '') as ReportData;
const { analysis } = data;
const rows = rowsOf(data);
const traces = new TraceStore(data.packedEpisodes, show);
const viewerData = { rows, columns: analysis.columns, traces, mock: analysis.kind === 'mock' };
const gridHolder = Object.assign(document.createElement('div'), { className: 'stack' });
const dialog = document.createElement('dialog');

/** The state that was last shown. */
let shown: ViewState = {};

function showViewer(): void {
  const wasOpen = dialog.open;
  if (!wasOpen) dialog.showModal();
  const start = reveal(dialog);
  // Previous, Next and the seeds keep the focus, so that they can be pressed again.
  const isBrowsing = wasOpen && dialog.querySelector(':is(form, .plays) :focus');
  if (!isBrowsing) start?.focus({ preventScroll: true });
}

function show(): void {
  const [before, state] = [shown, currentState()];
  shown = state;
  document.title = `${state.task ?? analysis.title} · routebench`;
  render(grid(rows, analysis, state), gridHolder);
  setTabStop(gridHolder);
  render(state.task ? viewer(viewerData, state) : nothing, dialog);
  if (state.task) return showViewer();
  dialog.close();
  if (!before.task) return;
  const column = analysis.columns.findIndex((each) => namesColumn(before, each, analysis.columns));
  focusCell(gridHolder, before.task, column);
}

dialog.setAttribute('aria-labelledby', 'viewer-title');
dialog.addEventListener('keydown', pageFromHeader);
dialog.addEventListener('close', () => {
  const state = currentState();
  if (state.task && !dialog.open) location.hash = linkTo(gridStateAt(rows, state.task, state));
});
addEventListener('hashchange', show);
render(summary(data, gridHolder, dialog), document.body);
show();
