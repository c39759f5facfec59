// Measures what marks hide on the public suites' pages. docs/reference/routes.md defines the figures.
//
//   npm run marks -- --seed 2 --out pictures
import Table from 'cli-table3';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { scaled } from '../../src/base/geometry.js';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import { isMistakable, layOutMarks } from '../../src/routes/marks/placement.js';
import { markedScreenshot } from '../../src/routes/marks/screenshot.js';
import { hiddenShares, pixelsOf } from './hidden-ink.js';
import { type Screen, screens } from './screens.js';

/** A screen with this many small controls is dense. */
const DENSE = 10;
const MOST_INK_HIDDEN = 0.25;

type Counts = Record<'marks' | 'small' | 'hidden' | 'mistakable' | 'leaders', number>;

async function measure({ snapshot, screenshot }: Screen, image: Buffer): Promise<Counts> {
  const plain = await pixelsOf(screenshot);
  const controls = snapshot.controls.map(({ id, box }) => ({ id, box: scaled(box, 1) }));
  const shares = hiddenShares(
    plain,
    await pixelsOf(image),
    controls.map(({ box }) => box),
  );
  const placed = layOutMarks(plain.rgb, snapshot.viewport, controls);
  const mistakable = placed.filter(
    ({ frame, badge }) =>
      !badge ||
      placed.some((other) => other.frame !== frame && isMistakable(badge.box, frame.box, other.frame.box)),
  );
  return {
    marks: placed.length,
    small: shares.length,
    hidden: shares.filter((share) => share > MOST_INK_HIDDEN).length,
    mistakable: mistakable.length,
    leaders: placed.filter(({ badge }) => badge?.leaderEnd).length,
  };
}

function row(name: string, measured: Counts[]): (string | number)[] {
  const sum = (what: keyof Counts): number => measured.reduce((total, counts) => total + counts[what], 0);
  const share = (part: keyof Counts, whole: keyof Counts): string =>
    `${sum(part)} (${((100 * sum(part)) / sum(whole)).toFixed(1)}%)`;
  return [
    name,
    measured.length,
    sum('small'),
    share('hidden', 'small'),
    sum('marks'),
    share('mistakable', 'marks'),
    share('leaders', 'marks'),
  ];
}

const { seed, out } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, out: { type: 'string' } },
}).values;
if (out) mkdirSync(out, { recursive: true });
const browser = await launchBrowser();
try {
  const measured: (Counts & { suite: string })[] = [];
  for await (const screen of screens(browser, seed)) {
    const { data } = await markedScreenshot({
      ...screen,
      screenshot: () => Promise.resolve(screen.screenshot),
    });
    if (out) writeFileSync(join(out, `${screen.name}.jpg`), data);
    const counts = await measure(screen, data);
    if (counts.hidden > 0) console.error(`${screen.name}: ${counts.hidden} of ${counts.small} hidden`);
    if (counts.mistakable > 0) console.error(`${screen.name}: ${counts.mistakable} mistakable`);
    measured.push({ ...counts, suite: screen.suite });
  }
  const head = ['Pages', 'Screens', 'Small controls', 'Hidden', 'Marks', 'Mistakable', 'With a leader line'];
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  for (const name of new Set(measured.map(({ suite }) => suite)))
    table.push(
      row(
        name,
        measured.filter(({ suite }) => suite === name),
      ),
    );
  table.push(
    row(
      'Dense screens of both',
      measured.filter(({ small }) => small >= DENSE),
    ),
  );
  console.log(table.toString());
} finally {
  await browser.close();
}
