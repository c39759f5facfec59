import express from 'express';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { launchBrowser } from '../../src/browser/launch/launch.js';

export const options = { viewport: { width: 800, height: 600 }, locale: 'en-US' };

/** One browser for a test file. */
export async function sharedBrowser() {
  const browser = await launchBrowser();
  afterAll(() => browser.close());
  return browser;
}

export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'routebench-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content as string);
  }
  return folder;
}

/** A loopback site: each path has its HTML, or a handler. */
export async function site(pages) {
  const [app, asked] = [express().use(express.json()), [] as string[]];
  app.use((request, response) => {
    asked.push(request.url);
    const page = pages[request.path];
    if (typeof page === 'function') page(request, response);
    else response.status(page ? 200 : 404).send(page ?? 'Not found');
  });
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as { port: number }).port}`, asked };
}

export async function named(driver, name) {
  return { control: (await driver.snapshot('viewport')).controls.find((each) => each.name === name) };
}
