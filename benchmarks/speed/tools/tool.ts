import type { BrowserContext } from 'playwright';
import type { Scope } from '../../../src/browser/snapshot-types.js';
import type { Click, TimedPage } from '../page-list.js';

export const VIEWPORT = { width: 1280, height: 800 };

/** What Playwright's pages and Stagehand's have in common. */
export interface Tab {
  goto(url: string, options: { waitUntil: 'load' }): Promise<unknown>;
  evaluate(script: string): Promise<unknown>;
}

/** A Chromium that only one tool uses, so that its CPU time is that tool's. */
export interface OwnBrowser {
  context: BrowserContext;
  cdpUrl: string;
  processIds(): Promise<number[]>;
}

/** An observation without its syntax: the label of each control that can be named as a target, and all its text. */
export interface Content {
  controls: string[];
  text: string;
}

/** Clicks, waits as the tool does by itself, and observes. If it is told of words, it also waits for those. */
export type Step = (words?: string) => Promise<string>;

/** One way to read a page. */
export interface Tool {
  name: string;
  kind: 'ours' | 'peer';
  scope: Scope;
  tab: Tab;
  browser: Pick<OwnBrowser, 'processIds'>;
  observe(): Promise<string>;
  content(observation: string): Content;
  /** Readies a click on `TARGET`. The page has just been observed. */
  aim(): Step | Promise<Step>;
  close?(): Promise<void>;
}

export type Address = Pick<TimedPage, 'ready' | 'start'> & { url: string };

/** Loads a page, and waits in the same way whichever tool is to read it. */
export async function load(tab: Tab, { url, ready = 'body', start = '' }: Address): Promise<void> {
  await tab.goto(url, { waitUntil: 'load' });
  await tab.evaluate(`(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const end = performance.now() + 20000;
    while (!document.querySelector(${JSON.stringify(ready)})) {
      if (performance.now() > end) throw new Error(location.pathname + ' never became ready');
      await frame();
    }
    ${start};
    await document.fonts.ready;
    await frame();
    await frame();
  })()`);
}

export const TARGET = '[data-speed-target]';

/** Makes `TARGET` match the first drawn element whose own text is these words. */
export async function markTarget(tab: Tab, { on, among = '*' }: Click): Promise<void> {
  await tab.evaluate(`void [...document.body.querySelectorAll(${JSON.stringify(among)})]
    .find((element) => element.checkVisibility() && [...element.childNodes].map((node) => node.data).join('').trim() === ${JSON.stringify(on)})
    .setAttribute('data-speed-target', '')`);
}

/** Resolves in the very task in which the page comes to show `words`, which is sooner than any tool's polling. */
export async function waitForWords(tab: Tab, words: string): Promise<void> {
  const script = `new Promise((resolve) => {
    const look = () => document.body?.innerText.includes(${JSON.stringify(words)}) && end(true);
    const observer = new MutationObserver(look);
    const timer = setTimeout(() => end(false), 10000);
    const end = (found) => { observer.disconnect(); clearTimeout(timer); resolve(found); };
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    look();
  })`;
  // A navigation takes the document away, and the next one is asked.
  const found = await tab.evaluate(script).catch(() => tab.evaluate(script));
  if (!found) throw new Error(`The page never showed "${words}".`);
}

/** The step of a tool that does not wait by itself. */
export function stepOf(tab: Tab, click: () => Promise<unknown>, observe: () => Promise<string>): Step {
  return async (words) => {
    await click();
    if (words) await waitForWords(tab, words);
    return observe();
  };
}

let stamps = 0;

/** Puts a new word on the page and lets it be drawn. An observation that lacks the word came from a cache. */
export async function stamp(tab: Tab): Promise<string> {
  const word = `stamp${++stamps}x`;
  await tab.evaluate(`(() => {
    const label = document.getElementById('speed-stamp') ?? document.body.insertAdjacentElement('afterbegin', document.createElement('div'));
    label.id = 'speed-stamp';
    label.style.cssText = 'position: fixed; top: 0; left: 50%; z-index: 2147483647';
    label.textContent = '${word}';
    return new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  })()`);
  return word;
}
