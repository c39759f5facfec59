import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Trace } from '../../../src/records/trace.js';
import { EIGHT, syntheticRun } from '../synthetic-run.js';
import {
  eventually,
  folderOf,
  isInSight,
  LONG_MODELS,
  open,
  openFolder,
  page,
  PHONE,
  region,
  textOf,
  useBrowser,
} from './report-page.js';

useBrowser();

const current = '.episode[aria-current=true]';
const scrolled = () => page.locator('.episodes').evaluate(({ scrollTop }) => scrollTop);
const focused = (attribute: string) => page.locator(':focus').getAttribute(attribute);

/** Opens a four-step episode whose trace `change` has edited. */
async function openTrace(change: (trace: Trace, folder: string) => void) {
  const run = syntheticRun({ tasks: 1, routes: ['vision'], edit: () => ({ steps: 4, images: 4 }) });
  const folder = folderOf(run);
  const own = join(folder, run.episodes[0]!.trace);
  const trace = JSON.parse(readFileSync(join(own, 'trace.json'), 'utf8'));
  change(trace, own);
  writeFileSync(join(own, 'trace.json'), JSON.stringify(trace));
  await openFolder(folder, '#task=dom-1');
  await page.locator('.step').first().waitFor();
  return own;
}

describe('by keyboard', () => {
  test('the focus starts in the chosen column, and PageDown scrolls from there and from Close', async () => {
    await open({ tasks: 1, routes: EIGHT });
    await page.locator('.cell').last().press('Enter');
    await page.locator(`${current} .step`).first().waitFor();
    expect(await focused('aria-label')).toBe('selectors');
    expect(await isInSight(`${current} h3`)).toBe(true);
    await page.getByRole('button', { name: 'Close' }).press('PageDown');
    expect(await scrolled()).toBeGreaterThan(0);
    await page.keyboard.press('PageUp');
    expect(await scrolled()).toBe(0);
    await page.locator(current).press('PageDown');
    await eventually(scrolled).toBeGreaterThan(0);
  });

  test("Esc returns to the last task's cell, on its page, and so does Tab", async () => {
    await open({ tasks: 51, routes: ['text', 'vision'], chance: () => 1 });
    await page.locator('.cell').last().press('Enter');
    const first = await textOf('#viewer-title');
    await page.getByRole('link', { name: 'Next →' }).press('Enter');
    await eventually(() => textOf('#viewer-title')).not.toBe(first);
    const [task] = (await textOf('#viewer-title')).split(' ');
    await page.keyboard.press('Escape');
    const cell = new RegExp(`page=2&task=${task}&.*route=vision`);
    await eventually(() => focused('href')).toMatch(cell);
    for (const key of ['Shift+Tab', 'Tab']) await page.keyboard.press(key);
    expect(await focused('href')).toMatch(cell);
  });
});

describe('moving about', () => {
  test('a seed, Next and Previous keep the route and model', async () => {
    await open(
      { tasks: 2, seeds: 2, models: ['a', 'b'], chance: () => 1 },
      '#task=dom-1&route=vision&model=b',
    );
    for (const [name, address] of [
      [/^Seed 2/, 'seed=2'],
      ['Next →', 'canvas-2'],
      ['← Previous', 'dom-1'],
    ] as const) {
      await page.getByRole('link', { name }).click();
      await page.waitForURL((url) => url.hash.includes(address));
      await page.evaluate(() => new Promise(requestAnimationFrame));
      expect(await page.locator(current).getAttribute('aria-label')).toBe('vision (b)');
    }
  });

  test('the open seed among 14, and a linked step under a long model name, are in sight on a phone', async () => {
    const models = LONG_MODELS.map((name) => name.repeat(2));
    await open({ tasks: 1, seeds: 14, models }, '#task=dom-1&seed=13&route=hybrid&step=2', PHONE);
    await page.locator('.step:focus').waitFor();
    expect(await isInSight('.plays [aria-current=true]')).toBe(true);
    expect(await isInSight('.step:focus h4 a')).toBe(true);
  });

  test('a cell opens its loss, not an error before it', async () => {
    const outcomes = ['pass', 'error', 'fail'] as const;
    await open({ tasks: 1, seeds: 3, edit: ({ seed }) => ({ outcome: outcomes[seed - 1] }) });
    await page.locator('.cell').first().click();
    expect(await textOf('.plays [aria-current=true]')).toContain('Seed 3');
  });

  test.each([
    ['route=text&step=40', /names step 40, but this episode has \d steps/],
    ['route=text&step=first', /names step first/],
    ['route=gone', /names no route/],
  ])('a link to something missing says so: %s', async (link, notice) => {
    await open({ tasks: 1 }, `#task=dom-1&${link}`);
    await eventually(() => textOf('dialog .notice')).toMatch(notice);
  });
});

describe('an episode', () => {
  test('with a long answer and outcome keeps step 1 on the first screen', async () => {
    const long = 'word '.repeat(1600);
    await open({ tasks: 1, edit: () => ({ answer: long, detail: long }) }, '#task=dom-1');
    expect(await isInSight('.step h4')).toBe(true);
  });

  test('with a half-copied JPEG says that the image is damaged', async () => {
    const folder = await openTrace(({ steps }) => {
      steps[0]!.image!.file = 'whole.jpg';
      steps[1]!.image!.file = 'half.jpg';
    });
    const jpeg = await page.screenshot({ type: 'jpeg' });
    writeFileSync(join(folder, 'whole.jpg'), jpeg);
    writeFileSync(join(folder, 'half.jpg'), jpeg.subarray(0, jpeg.length / 2));
    await page.reload();
    await eventually(() => region('vision').innerText()).toContain('half.jpg is missing or damaged');
    expect(await region('vision').innerText()).not.toContain('whole.jpg');
  });

  test("shows an agent's output without terminal codes", async () => {
    await openTrace((trace) => (trace.output = '\x1b[1;32mdone\x1b[0m \x1b]0;title\x07[ok]\x1b[2K'));
    expect(await page.getByLabel('Output', { exact: true }).textContent()).toBe('done [ok]');
  });

  test('shows which tool calls ran, what a conversation held, and what the cache did', async () => {
    await openTrace(({ steps }) => {
      const actions = [
        { action: 'click(1)', result: 'ok' },
        { action: 'click(2)', result: 'not run: the page had changed', skipped: true as const },
      ];
      const reply = steps[0]!.reply!;
      steps[0]!.actions = actions;
      reply.toolCalls = [1, 2].map((n) => ({ id: `c${n}`, name: 'click', arguments: `{"target":${n}}` }));
      Object.assign(reply.usage, { input: 2000, cached: 1200, cacheWrites: 300 });
      Object.assign(steps[1]!, { continues: true, toolResults: actions.map(({ result }) => result) });
      steps[2]!.continues = true;
      steps[3]!.restart = 'images';
    });
    const [first, second, third, fourth] = await page.locator('.step').allInnerTexts();
    expect(first).toMatch(/and 1 more, 1 skipped[^]*2 tool calls[^]*click {"target":2}[^]*click\(1\) → ok/);
    expect(await textOf('.skipped')).toMatch(/^click\(2\) → not run: the page had changed/);
    expect(first).toContain('2,000 in (1,200 read from the cache, 300 written to the cache)');
    expect(second).toMatch(/replies of step 1\.[^]*Tool results sent\s+ok\nnot run/);
    expect(third).toContain('replies of steps 1 to 2.');
    expect(fourth).toContain('started again here');
    expect(first! + fourth!).not.toContain('also held');
  });
});
