import express from 'express';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import type { Browser, BrowserContextOptions, Page } from 'playwright';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { launchBrowser } from '../../../src/browser/launch/launch.js';
import { Observer } from '../../../src/browser/snapshot/observer.js';
import type { Scope } from '../../../src/browser/snapshot-types.js';
import { renderPageText } from '../../../src/routes/text/page-text.js';

/** Serves markup from loopback to a real browser, for the tests of one file. */
export function usePages(launch: () => Promise<Browser> = launchBrowser) {
  const served: { html: string; headers: Record<string, string> }[] = [];
  const server = express()
    .get('/:index', (request, response) => {
      const found = served[Number(request.params.index)];
      response.set(found?.headers ?? {}).send(`<!doctype html>${found?.html}`);
    })
    .listen(0, '127.0.0.1');
  const listening = once(server, 'listening');
  const opened: Page[] = [];
  let browser: Browser;
  beforeAll(async () => {
    [browser] = await Promise.all([launch(), listening]);
  });
  afterEach(() => Promise.all(opened.splice(0).map((page) => page.close())));
  afterAll(async () => {
    await browser.close();
    server.close();
  });

  /** `localhost` is another site than `127.0.0.1`. */
  const serve = (html: string, host = '127.0.0.1', headers = {}) =>
    `http://${host}:${(server.address() as AddressInfo).port}/${served.push({ html, headers }) - 1}`;

  async function open(
    html: string,
    { headers = {}, ...options }: BrowserContextOptions & { headers?: object } = {},
  ) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    opened.push(page);
    await page.goto(serve(html, undefined, headers));
    const observer = await Observer.attach(page);
    const text = async (scope: Scope = 'viewport') => renderPageText(await observer.snapshot(scope));
    const find = async (name: string, scope: Scope = 'viewport') => {
      const control = (await observer.snapshot(scope)).controls.find((each) => each.name === name);
      if (!control) throw new Error(`No control is named ${name} in:\n${await text(scope)}`);
      return control;
    };
    const click = async (name: string, scope?: Scope) => {
      const { x, y } = await observer.pointFor({ control: await find(name, scope) });
      await page.mouse.click(x, y);
    };
    return { page, observer, text, find, click };
  }

  return { serve, open, read: async (html: string, scope?: Scope) => (await open(html)).text(scope) };
}

export const shadow = (mode: string, html: string, light = '') =>
  `<div><template shadowrootmode="${mode}">${html}</template>${light}</div>`;
