// The frame of a back-office app: its sidebar and top bar, its screens, and its records.
//
//   startApp({ name, logo, workspace, user, menu, screens: { tickets: ticketList, ticket: ticketDetail } });
//
// The address `#/ticket/4821` calls `ticketDetail(main, '4821')`. The first screen is the home page.
import records from '/data.js';
import userIcon from '/icons/user.js';
import { ask, html, show } from '/shared/kit.js';
import words from './words.js';

/** Table name → rows, as the server last sent them. */
export const db = records;

/** What the current screen keeps while it is redrawn, such as its filters. Leaving the screen empties it. */
export let screenState = {};

let app;

const sidebar = (path) =>
  html`<div class="brand row">${app.logo} ${app.name}</div>
    ${Object.entries(app.menu).map(
      ([section, links]) =>
        html`<p>${section}</p>
          ${links.map(
            ({ label, icon, to }) =>
              html`<a class="row" href="#/${to}" ${to === path ? html`aria-current="page"` : ''}
                >${icon} ${label}</a
              >`,
          )}`,
    )}`;

export function redraw() {
  const path = decodeURIComponent(location.hash.slice(2)) || Object.keys(app.screens)[0];
  const [name, id] = path.split('/');
  show('.sidebar', sidebar(path));
  // A new element for each drawing, so that late replies to an earlier screen change nothing in view.
  const screen = Object.assign(document.createElement('div'), { className: 'stack' });
  document.querySelector('main').replaceChildren(screen);
  (app.screens[name] ?? notFound)(screen, id);
}

export function notFound(screen) {
  show(screen, html`<p class="empty">${words.notFound}</p>`);
}

function navigated() {
  screenState = {};
  document.querySelector('dialog')?.close();
  show('.notice', '');
  redraw();
}

/** Goes to a screen at once, so that a notice shown next is not cleared by the move. */
export function go(path) {
  history.pushState(null, '', `#/${path}`);
  navigated();
}

export const notify = (message) => show('.notice', message);

/**
 * Stores changes on the server, and redraws. A change is `{ update: table, ids, values }`,
 * `{ insert: table, values }` or `{ remove: table, ids }`. A new row goes first in its table.
 */
export async function save(...changes) {
  Object.assign(db, await ask('save', { changes }));
  redraw();
}

/** Starts a job on the server, and asks about it until it has a result. */
export async function runJob(name, fields) {
  const job = await ask('start-job', { name, fields });
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 600));
    const { done, result } = await ask('job-status', job);
    if (done) return result;
  }
}

export const idsOf = (rows) => rows.map(({ id }) => id);
export const byId = (rows, id) => rows.find((row) => String(row.id) === String(id));

/** The values that a column holds, once each and in order. */
export const valuesOf = (rows, key) => [...new Set(rows.map((row) => row[key]))].filter(Boolean).sort();

export function startApp(options) {
  app = options;
  show(
    document.body,
    html`<nav class="sidebar"></nav>
      <header class="topbar row">
        <span class="muted">${app.workspace}</span>
        <span class="notice" role="status"></span>
        <span class="avatar push">${userIcon}</span>
        <span>${app.user}</span>
      </header>
      <main></main>`,
  );
  addEventListener('hashchange', navigated);
  redraw();
}
