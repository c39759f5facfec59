import type { Scope } from '../../../src/browser/snapshot-types.js';

export const VIEWPORT = { width: 1280, height: 800 };

/** What Playwright's pages and Stagehand's have in common. */
export interface Tab {
  goto(url: string, options: { waitUntil: 'load' }): Promise<unknown>;
  evaluate(script: string): Promise<unknown>;
}

/** An observation without its syntax: the label of each control that can be named as a target, and all its text. */
export interface Content {
  controls: string[];
  text: string;
}

/** One way to read a page, in a tab that no other tool reads. */
export interface Tool {
  name: string;
  kind: 'ours' | 'peer' | 'floor';
  scope: Scope;
  tab: Tab;
  observe(): Promise<string>;
  content?(observation: string): Content;
  /** Finds a button, and returns what is timed: click, settle, observe. That gives a way to read what was seen. */
  aim?(button: string): Promise<() => Promise<() => string>>;
  close?(): Promise<void>;
}

/** Loads a page, and waits in the same way whichever tool is to read it. */
export async function load(tab: Tab, url: string, ready = 'body'): Promise<void> {
  await tab.goto(url, { waitUntil: 'load' });
  await tab.evaluate(`(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const end = performance.now() + 20000;
    while (!document.querySelector(${JSON.stringify(ready)})) {
      if (performance.now() > end) throw new Error(location.pathname + ' never became ready');
      await frame();
    }
    // AdminLTE's package lacks the script that takes its loading screen away.
    document.querySelector('.preloader')?.remove();
    await document.fonts.ready;
    await frame();
    await frame();
  })()`);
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
