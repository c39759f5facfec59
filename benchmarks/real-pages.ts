import express from 'express';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright';
import { packageFolder, packageRoot } from '../src/base/paths.js';
import { installOnDemand } from './on-demand.js';

const PACKAGES = {
  'admin-lte': '3.2.0',
  todomvc: '0.1.1',
  'swagger-ui-dist': '5.17.14',
  antd: '5.21.6',
  echarts: '5.5.1',
  react: '18.3.1',
  'react-dom': '18.3.1',
  dayjs: '1.11.13',
};

/** Debian's `python3.11-doc`. Its pages are left out where it is not installed. */
const PYTHON_DOCS = '/usr/share/doc/python3.11/html';

export interface RealPage {
  name: string;
  path: string;
  /** Brings the page into the state to be measured. */
  prepare?: (page: Page) => Promise<void>;
}

async function addTodos(page: Page): Promise<void> {
  for (const todo of ['Buy milk', 'Water the plants', 'Post the letter']) {
    await page.fill('#new-todo, .new-todo', todo);
    await page.keyboard.press('Enter');
  }
}

const PAGES: RealPage[] = [
  { name: 'AdminLTE dashboard', path: '/admin-lte/index.html' },
  { name: 'AdminLTE form', path: '/admin-lte/pages/forms/general.html' },
  { name: 'AdminLTE data table', path: '/admin-lte/pages/tables/data.html' },
  { name: 'AdminLTE mailbox', path: '/admin-lte/pages/mailbox/mailbox.html' },
  { name: 'TodoMVC plain', path: '/todomvc/examples/vanillajs/index.html', prepare: addTodos },
  { name: 'TodoMVC Backbone', path: '/todomvc/examples/backbone/index.html', prepare: addTodos },
  {
    name: 'Swagger UI',
    path: '/own/swagger.html',
    prepare: (page) => page.click('.opblock-summary-control'),
  },
  {
    name: 'Ant Design console',
    path: '/own/console.html',
    prepare: (page) => page.locator('canvas').waitFor(),
  },
  { name: 'Python functions', path: '/python/library/functions.html' },
  { name: 'Python types', path: '/python/library/stdtypes.html' },
];

export interface RealPages {
  pages: RealPage[];
  /** Opens a page in a context of its own, which can reach nothing but this server. */
  open(browser: Browser, page: RealPage): Promise<Page>;
  close(): void;
}

/** Serves, on loopback, pages that were not written for this project's snapshot. */
export async function serveRealPages(): Promise<RealPages> {
  const server = express()
    .use('/own', express.static(join(packageRoot, 'benchmarks', 'library-pages')))
    .use('/font', express.static(packageFolder('@fontsource-variable/noto-sans-sc')))
    .use('/python', express.static(PYTHON_DOCS))
    .use(express.static(installOnDemand(PACKAGES, { filesOnly: true })))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    pages: PAGES.filter(({ path }) => !path.startsWith('/python/') || existsSync(PYTHON_DOCS)),
    async open(browser, { path, prepare }) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, serviceWorkers: 'block' });
      await page.context().route(
        (url) => url.origin !== origin,
        (route) => route.abort(),
      );
      await page.goto(origin + path);
      // AdminLTE's package has no scripts, so nothing takes its loading screen away.
      await page.evaluate(() => document.querySelector('.preloader')?.remove());
      await prepare?.(page);
      await page.waitForLoadState('networkidle');
      await page.evaluate(() => document.fonts.ready);
      return page;
    },
    close: () => void server.close(),
  };
}
