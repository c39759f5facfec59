import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Browser } from 'playwright';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import type { RuntimeOptions } from '../../../src/runtime/runtime.js';
import { drive } from '../../runtime/shorthand.js';
import { launchBrowser } from '../../../src/browser/launch/launch.js';
import { linesOf } from '../../../src/routes/text/page-text.js';

type Site = Record<string, string | RequestListener>;

let browser: Browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser.close());

/** Serves a site for one test. In its pages, `OTHER` stands for the same site on another origin. */
export async function serve(site: Site) {
  const server: Server = createServer((request, response) => {
    const found = site[request.url!.split('?')[0]];
    if (typeof found === 'function') return found(request, response);
    response.writeHead(found === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html>${found?.replaceAll('OTHER', other) ?? 'Not found'}`);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  const other = `http://localhost:${port}`;
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { origin: `http://127.0.0.1:${port}`, other, server };
}

export async function newPage(locale = 'en-US') {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, locale });
  onTestFinished(() => context.close());
  return context.newPage();
}

/** Opens a page as the runner does. */
export async function open(site: string | Site, options: RuntimeOptions & { locale?: string } = {}) {
  const served = await serve(typeof site === 'string' ? { '/': site } : site);
  const page = await newPage(options.locale);
  const driver = await drive(page, { ...options, load: () => page.goto(served.origin) });
  await driver.settle();

  const spot = async (name: string) => {
    const { controls } = await driver.snapshot('page');
    const control = controls.find((it) => it.name === name);
    if (!control)
      throw new Error(`No ${name} among ${controls.map((it) => `${it.role} ${it.name}`).join(', ')}`);
    return { control };
  };
  const point = async (selector: string) => {
    const box = (await driver.page.locator(selector).boundingBox())!;
    return { point: { x: box.x + box.width / 2, y: box.y + box.height / 2 } };
  };
  const click = async (name: string) => {
    await driver.click(await spot(name));
    await driver.settle();
  };
  const text = async () => {
    const lines = linesOf(await driver.snapshot('viewport'));
    return lines.map((line) => (typeof line === 'string' ? line : line.name)).join('\n');
  };
  return { ...served, page, driver, spot, point, click, text };
}

/** Answers after a delay. */
export const slowly =
  (ms: number, body: string, headers = { 'content-type': 'text/html' } as object): RequestListener =>
  (_, response) =>
    void setTimeout(() => response.writeHead(200, { ...headers }).end(body), ms);

export const never: RequestListener = () => {};
