/** A page of the real pages' server. Nothing is profiled or tuned on a `held-out` one. */
export interface TimedPage {
  name: string;
  group: 'tuned' | 'held-out';
  path: string;
  /** A selector that matches once the page has drawn itself. */
  ready?: string;
}

export const TIMED_PAGES: TimedPage[] = [
  { name: 'dashboard', group: 'tuned', path: '/admin-lte/index.html' },
  { name: 'form', group: 'tuned', path: '/admin-lte/pages/forms/general.html' },
  { name: 'data-table', group: 'tuned', path: '/admin-lte/pages/tables/data.html' },
  { name: 'swagger', group: 'tuned', path: '/own/swagger.html', ready: '.opblock-summary-control' },
  { name: 'python-functions', group: 'tuned', path: '/python/library/functions.html' },
  { name: 'profile', group: 'held-out', path: '/admin-lte/pages/examples/profile.html' },
  { name: 'projects', group: 'held-out', path: '/admin-lte/pages/examples/projects.html' },
  { name: 'todo-react', group: 'held-out', path: '/todomvc/examples/react/index.html', ready: '#new-todo' },
  { name: 'python-collections', group: 'held-out', path: '/python/library/collections.html' },
];
