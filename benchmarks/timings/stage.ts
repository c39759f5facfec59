import express from 'express';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'playwright';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import { instantModel, scriptedModel } from './instant-model.js';
import type { Stage } from './row.js';

export async function openStage(seed: string): Promise<Stage & { close(): Promise<void> }> {
  const scratch = mkdtempSync(join(tmpdir(), 'routebench-timings-'));
  const pages: string[] = [];
  const app = express();
  const server = app
    .use('/v1', instantModel())
    .get('/pages/:index', ({ params }, response) => response.send(pages[Number(params.index)]))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const made = new Map<string, Promise<unknown>>();
  let paths = 0;
  let browser: Promise<Browser> | undefined;
  return {
    seed,
    baseUrl: `${origin}/v1`,
    serve: (html) => `${origin}/pages/${pages.push(html) - 1}`,
    script(replies) {
      const path = `/script-${++paths}/v1`;
      app.use(path, scriptedModel(replies));
      return origin + path;
    },
    fresh: (name) => join(scratch, `${name}-${++paths}`),
    browser: () => (browser ??= launchBrowser()),
    once<T>(name: string, make: () => T | Promise<T>): Promise<T> {
      if (!made.has(name)) made.set(name, Promise.resolve().then(make));
      return made.get(name) as Promise<T>;
    },
    async close(): Promise<void> {
      server.close().closeAllConnections();
      rmSync(scratch, { recursive: true });
      await (await browser)?.close();
    },
  };
}
