import { tableOf } from '../../../src/report/tables/tables.js';
import { markedScreenshot } from '../../../src/routes/marks/screenshot.js';
import { type Findings, judge, ms, pageLabel, times } from '../findings.js';
import type { Stage } from '../stage.js';
import { race, type Trial } from '../timing.js';
import { load, stamp } from '../tools/tool.js';

export async function marks({ pages, driver, bare, rounds }: Stage): Promise<Findings> {
  const marked = async (): Promise<unknown> =>
    markedScreenshot({ snapshot: await driver.snapshot('viewport'), screenshot: () => driver.screenshot() });
  const ways = [
    { tab: driver.page, take: marked },
    { tab: bare, take: () => bare.screenshot() },
    { tab: bare, take: () => bare.screenshot({ type: 'jpeg' }) },
  ];
  const trials = new Map(
    ways.map((way): [typeof way, Trial] => [
      way,
      async () => {
        await stamp(way.tab);
        return async () => void (await way.take());
      },
    ]),
  );
  const rows = [];
  for (const page of pages) {
    for (const tab of [driver.page, bare]) await load(tab, page);
    await race(trials, 1);
    const [own = NaN, png = NaN, jpeg = NaN] = (await race(trials, rounds)).values();
    rows.push({ page, own, png, jpeg, value: own / png, met: own <= 2 * png });
  }
  const table = tableOf('Snapshot, screenshot and marks (ms)', rows, [
    ['Page', ({ page }) => pageLabel(page)],
    ['routebench', ({ own }) => ms(own)],
    ['page.screenshot()', ({ png }) => ms(png)],
    ['Ratio', ({ value }) => times(value)],
    ['The same as JPEG', ({ jpeg }) => ms(jpeg)],
    ['Ratio to that', ({ own, jpeg }) => times(own / jpeg)],
  ]);
  return {
    targets: judge('Snapshot, screenshot and marks', 'at most 2× a bare screenshot', rows),
    tables: [table],
  };
}
