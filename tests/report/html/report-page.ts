// Opens a made-up run's report.html in Chromium. Any script error or network request fails the test.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchBrowser } from '../../../src/browser/launch/launch.js';
import { readRun } from '../../../src/records/folder.js';
import type { Run } from '../../../src/records/run.js';
import { analyse } from '../../../src/report/analysis/analysis.js';
import { writeHtmlReport } from '../../../src/report/html/write.js';
import { type Recipe, syntheticRun, writeRun } from '../synthetic-run.js';

/** Two names that differ only at the end. */
export const LONG_MODELS = ['fp8', 'bf16'].map(
  (size) => `openrouter:meta-llama/llama-4-maverick-17b-128e-instruct-${size}`,
);
export const PHONE = { width: 390, height: 844 };

export let root: string;
export let page: Page;
export let requests: string[];
let browser: Browser;
let crashes: Error[];

export function useBrowser(): void {
  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), 'report #1 '));
    browser = await launchBrowser();
  });
  afterEach(async () => {
    await page.close();
    expect(crashes).toEqual([]);
    expect(requests.filter((url) => !url.startsWith('file:'))).toEqual([]);
  });
  afterAll(async () => {
    await browser.close();
    rmSync(root, { recursive: true });
  });
}

export function folderOf(run: Run, options?: { traces: boolean }) {
  return writeRun(mkdtempSync(join(root, 'run-')), run, options);
}

export async function openFolder(folder: string, fragment = '', viewport = { width: 1280, height: 720 }) {
  const run = readRun(folder);
  const analysis = analyse(run);
  await writeHtmlReport(folder, run, analysis);
  page = await browser.newPage({ offline: true, viewport });
  [requests, crashes] = [[], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('pageerror', (error) => crashes.push(error));
  await page.goto(pathToFileURL(join(folder, 'report.html')).href + fragment);
  return { folder, run, analysis };
}

export const open = (recipe: Recipe, fragment?: string, viewport?: typeof PHONE) =>
  openFolder(folderOf(syntheticRun({ tasks: 7, ...recipe })), fragment, viewport);
export const region = (name: string) => page.getByRole('region', { name, exact: true });
export const textOf = (selector: string) => page.locator(selector).first().innerText();
export const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000 });

/** Whether the middle of an element is on the screen, with nothing over it. */
export const isInSight = (selector: string) =>
  page
    .locator(selector)
    .first()
    .evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
