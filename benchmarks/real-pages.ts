import express, { type Router } from 'express';
import { existsSync } from 'node:fs';
import { packageFiles } from './on-demand.js';

/** A page that nobody here wrote. Nothing is tuned on a `held-out` one. */
export interface RealPage {
  name: string;
  group: 'tuned' | 'held-out';
  site: keyof typeof SITES;
  path: string;
  /** A selector that matches once the page has drawn itself. */
  ready?: string;
}

/** Each site's folder. Python's manual is Debian's `python3.11-doc`, or any copy that `PYTHON_DOCS` names. */
const SITES = {
  'admin-lte': () => packageFiles('admin-lte@3.2.0'),
  todomvc: () => packageFiles('todomvc@0.1.1'),
  python: () => process.env.PYTHON_DOCS ?? '/usr/share/doc/python3.11/html',
};

export const REAL_PAGES: RealPage[] = [
  { name: 'dashboard', group: 'tuned', site: 'admin-lte', path: 'index.html' },
  { name: 'form', group: 'tuned', site: 'admin-lte', path: 'pages/forms/general.html' },
  { name: 'data-table', group: 'tuned', site: 'admin-lte', path: 'pages/tables/data.html' },
  { name: 'todo', group: 'tuned', site: 'todomvc', path: 'examples/react/index.html', ready: '#new-todo' },
  { name: 'python-functions', group: 'tuned', site: 'python', path: 'library/functions.html' },
  { name: 'mailbox', group: 'held-out', site: 'admin-lte', path: 'pages/mailbox/mailbox.html' },
  { name: 'profile', group: 'held-out', site: 'admin-lte', path: 'pages/examples/profile.html' },
  { name: 'shop', group: 'held-out', site: 'admin-lte', path: 'pages/examples/e-commerce.html' },
  { name: 'python-collections', group: 'held-out', site: 'python', path: 'library/collections.html' },
];

/** Fetches the page's site if it comes from npm, and says whether this machine has it. */
export function isAvailable({ site }: RealPage): boolean {
  return existsSync(SITES[site]());
}

export function pathOf({ site, path }: RealPage): string {
  return `/${site}/${path}`;
}

/** Serves the sites of these pages, under a policy that keeps them from loading anything from elsewhere. */
export function realPagesRouter(pages: RealPage[]): Router {
  const router = express.Router().use((_request, response, next) => {
    response.set('Content-Security-Policy', "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:");
    next();
  });
  for (const site of new Set(pages.map((page) => page.site)))
    router.use(`/${site}`, express.static(SITES[site]()));
  return router;
}
