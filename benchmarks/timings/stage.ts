import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'playwright';
import { launchBrowser } from '../../src/browser/launch.js';
import { startInstantModel } from './instant-model.js';
import type { Stage } from './row.js';

export async function openStage(seed: string): Promise<Stage & { close(): Promise<void> }> {
  const scratch = mkdtempSync(join(tmpdir(), 'routebench-timings-'));
  const model = await startInstantModel();
  const made = new Map<string, Promise<unknown>>();
  let paths = 0;
  let browser: Promise<Browser> | undefined;
  return {
    seed,
    baseUrl: model.baseUrl,
    fresh: (name) => join(scratch, `${name}-${++paths}`),
    browser: () => (browser ??= launchBrowser()),
    once<T>(name: string, make: () => T | Promise<T>): Promise<T> {
      if (!made.has(name)) made.set(name, Promise.resolve().then(make));
      return made.get(name) as Promise<T>;
    },
    async close(): Promise<void> {
      model.close();
      rmSync(scratch, { recursive: true });
      await (await browser)?.close();
    },
  };
}
