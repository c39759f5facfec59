/** A click, and words that are on the page only once it has taken effect. */
export interface Click {
  /** The text of the element to click, without that of the elements in it. */
  on: string;
  /** A selector for that element, where others may have the same text. */
  among?: string;
  shows: string;
}

/** The first page of a task in a public suite. Nothing is profiled or tuned on a `held-out` one. */
export interface TimedPage {
  name: string;
  group: 'tuned' | 'held-out';
  suite: string;
  task: string;
  /** A selector that matches once the page has drawn itself. */
  ready?: string;
  /** Runs in the page once it has loaded. */
  start?: string;
  click: Click;
}

type Source = Pick<TimedPage, 'suite' | 'task' | 'ready' | 'start'>;

const app = (name: string): Source => ({ suite: 'webarena-infinity', task: `${name}.task_e1` });
const component = (name: string): Source => ({
  suite: 'componentbench',
  task: `${name}-T01`,
  ready: 'main > *',
});
const miniwob = (task: string): Source => ({
  suite: 'miniwob',
  task,
  start: 'Math.seedrandom(1); core.EPISODE_MAX_TIME = 1e9; core.startEpisodeReal(); core.clearTimer()',
});

type Row = [name: string, source: Source, on: string, shows: string, among?: string];

const TUNED: Row[] = [
  ['gmail', app('gmail'), 'Compose', 'New Message'],
  ['gitlab', app('gitlab-plan-and-track'), 'Milestones', 'New milestone'],
  ['xero', app('xero-invoicing'), 'Branding Themes', 'New Theme'],
  ['antd-table', component('data_table_paginated-antd'), '2', 'A-1011'],
  ['mui-tabs', component('tabs-mui'), 'Profile', 'Profile panel content'],
  ['miniwob-tabs', miniwob('click-tab-2'), 'Tab #2', 'Non proin ac'],
];

const HELD_OUT: Row[] = [
  ['superhuman', app('superhuman-general'), 'Snippets', 'New Snippet'],
  ['handshake', app('handshake-career-exploration'), 'Employers', 'Explore companies'],
  ['elation', app('elation-clinical-records'), 'Categories', 'Add Category'],
  ['paypal', app('paypal-my-wallet'), 'Bank Accounts', 'Link a Bank'],
  ['mantine-table', component('data_table_paginated-mantine'), '2', 'SKU-0110', 'button'],
  ['miniwob-inbox', miniwob('email-inbox'), 'Coletta', 'Forward'],
];

const inGroup = (group: TimedPage['group'], rows: Row[]): TimedPage[] =>
  rows.map(([name, source, on, shows, among]) => ({ name, group, ...source, click: { on, shows, among } }));

export const TIMED_PAGES: TimedPage[] = [...inGroup('tuned', TUNED), ...inGroup('held-out', HELD_OUT)];
