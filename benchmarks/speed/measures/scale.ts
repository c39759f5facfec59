import type { HeapProfiler } from 'node:inspector';
import { Session } from 'node:inspector/promises';
import type { Page } from 'playwright';
import { sum } from '../../../src/base/values.js';
import { tableOf } from '../../../src/report/tables/tables.js';
import { type Findings, judge, ms, times } from '../findings.js';
import { LAST_WORDS } from '../server.js';
import type { Stage } from '../stage.js';
import { costsOf, warmSample, warmUp } from '../timing.js';
import { stamp, type Tool } from '../tools/tool.js';

const SECTIONS = 10;
/** "Nearly flat" is at most this much dearer on ten times the page. */
const FLAT = 1.5;
const SAMPLING = {
  samplingInterval: 512,
  includeObjectsCollectedByMajorGC: true,
  includeObjectsCollectedByMinorGC: true,
};

type Allocation = Pick<HeapProfiler.SamplingHeapProfileNode, 'selfSize'> & { children: Allocation[] };
const bytesOf = ({ selfSize, children }: Allocation): number => selfSize + sum(children, bytesOf);

/** The JavaScript heap that one observation allocates, in the page and in Node, whether or not it is freed. */
async function megabytes(tool: Tool, page: Page): Promise<number> {
  const [inPage, inNode] = [await page.context().newCDPSession(page), new Session()];
  inNode.connect();
  await stamp(page);
  await inPage.send('HeapProfiler.startSampling', SAMPLING);
  await inNode.post('HeapProfiler.startSampling', SAMPLING);
  await tool.observe();
  const heaps = [
    await inNode.post('HeapProfiler.stopSampling'),
    await inPage.send('HeapProfiler.stopSampling'),
  ];
  inNode.disconnect();
  await inPage.detach();
  return sum(heaps, ({ profile }) => bytesOf(profile.head)) / 1e6;
}

export async function scale({ tools, ours, origin, rounds }: Stage): Promise<Findings> {
  const measureAt = async (sections: number): Promise<Record<'time' | 'memory', Map<Tool, number>>> => {
    await warmUp(tools, { url: `${origin}/ledger/${sections}` });
    const costs = await costsOf(tools, Math.ceil(rounds / 3), warmSample);
    const time = new Map([...costs].map(([tool, { ms }]) => [tool, ms]));
    const memory = new Map<Tool, number>();
    for (const tool of Object.values(ours)) memory.set(tool, await megabytes(tool, tool.tab));
    return { time, memory };
  };
  const [small, large] = [await measureAt(SECTIONS), await measureAt(10 * SECTIONS)];
  // An observation that was cut short has not grown with the page.
  const whole = (await ours.page.observe()).includes(LAST_WORDS);
  const page = { name: whole ? 'ledger' : 'ledger (cut short)', group: 'ledger' };

  const rows = (['time', 'memory'] as const).flatMap((what) =>
    [...small[what]].map(([tool, before]) => {
      const after = large[what].get(tool)!;
      return { what, tool, before, after, value: after / before };
    }),
  );
  const table = tableOf('Ten times the page', rows, [
    ['Tool', ({ tool }) => tool.name],
    ['Measure', ({ what }) => (what === 'time' ? 'ms' : 'MB allocated')],
    ['1×', ({ what, before }) => (what === 'time' ? ms(before) : before.toFixed(2))],
    ['10×', ({ what, after }) => (what === 'time' ? ms(after) : after.toFixed(2))],
    ['Growth', ({ value }) => times(value)],
  ]);
  const targets = rows
    .filter(({ tool }) => tool.kind === 'ours')
    .flatMap(({ what, tool: { scope }, value }) => {
      const most = scope === 'page' ? 10 : FLAT;
      const met = value <= most && (whole || scope === 'viewport');
      return judge(`Ten times the page: ${scope} ${what}`, `at most ${most}×`, [{ page, value, met }]);
    });
  return { targets, tables: [table] };
}
