// Measures the snapshot against Chromium's accessibility tree. docs/internals/benchmark-methods.md defines the figures.
import Table from 'cli-table3';
import type { Page } from 'playwright';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import { Observer } from '../../src/browser/snapshot/observer.js';
import type { Control } from '../../src/browser/snapshot-types.js';
import { serveRealPages } from '../real-pages.js';
import { readReferences } from './reference.js';
import { type Score, score } from './score.js';

const SCREENS = 6;

type Screen = Score & { phantoms: Control[] };

/** Whether the page shows, by a hand cursor anywhere along a box's middle, that it takes a click there. */
function invitesClick(page: Page, { box }: Control): Promise<boolean> {
  return page.evaluate(
    ({ x, y, width, height }) =>
      [0.5, 0.1, 0.9].some((share) => {
        const hit = document.elementFromPoint(x + width * share, y + height / 2);
        return hit && /pointer|grab/.test(getComputedStyle(hit).cursor);
      }),
    box,
  );
}

async function measure(page: Page): Promise<Screen[]> {
  const observer = await Observer.attach(page);
  const references = await readReferences(observer.session);
  const screens: Screen[] = [];
  for (let more = true; more && screens.length < SCREENS;) {
    await page.evaluate((top) => scrollTo({ top, behavior: 'instant' }), screens.length * 800);
    const snapshot = await observer.snapshot('viewport');
    const scored = score(snapshot.controls, await references());
    const invited = await Promise.all(scored.unconfirmed.map((control) => invitesClick(page, control)));
    screens.push({ ...scored, phantoms: scored.unconfirmed.filter((_, i) => !invited[i]) });
    more = snapshot.more.below > 0;
  }
  return screens;
}

function row(name: string, screens: Screen[]): (string | number)[] {
  const count = (what: keyof Screen): number => screens.reduce((sum, screen) => sum + screen[what].length, 0);
  const share = (part: number, whole: number): string => `${part} (${((100 * part) / whole).toFixed(1)}%)`;
  const [expected, listed] = [count('expected'), count('listed')];
  const extras = (['duplicates', 'unconfirmed', 'phantoms'] as const).map((what) =>
    share(count(what), listed),
  );
  return [name, expected, share(expected - count('missed'), expected), listed, ...extras];
}

const site = await serveRealPages();
const browser = await launchBrowser();
try {
  const head = ['Page', 'In tree', 'Recalled', 'Listed', 'Duplicates', 'Not in tree', 'Phantoms'];
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  const all: Screen[] = [];
  for (const real of site.pages) {
    const page = await site.open(browser, real);
    const screens = await measure(page);
    await page.close();
    for (const fault of ['missed', 'duplicates', 'phantoms'] as const) {
      const named = screens.flatMap((screen) =>
        screen[fault].map(({ role, name }) => `${role} ${JSON.stringify(name)}`),
      );
      if (named.length > 0) console.error(`${real.name}, ${fault}: ${named.join(', ')}`);
    }
    table.push(row(real.name, screens));
    all.push(...screens);
  }
  table.push(row('All', all));
  console.log(table.toString());
} finally {
  await browser.close();
  site.close();
}
