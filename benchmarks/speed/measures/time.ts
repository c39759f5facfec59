import { tableOf } from '../../../src/report/tables/tables.js';
import { costFields, type CostRow, type Findings, judgeLeads } from '../findings.js';
import type { Stage } from '../stage.js';
import { costOf, costsOf, medianCost, takeTurns, warmSample, warmUp } from '../timing.js';
import { load } from '../tools/tool.js';

const GOAL = 3;

export async function warm({ pages, tools, ours, rounds }: Stage): Promise<Findings> {
  const rows: CostRow[] = [];
  for (const page of pages) {
    await warmUp(tools, page);
    rows.push({ page, costs: await costsOf(tools, rounds, warmSample) });
  }
  return {
    targets: judgeLeads('Warm observation', rows, ours.page, GOAL),
    tables: [tableOf('Warm observation (ms)', rows, costFields(tools, ours.page))],
  };
}

/** The first observation of a new document. It is also given with the load, to which a tool may have moved work. */
export async function first({ pages, tools: all, ours, origin, rounds }: Stage): Promise<Findings> {
  const tools = all.filter(({ scope }) => scope === 'page');
  // So that no tool's start-up in Node is charged to the first page.
  await warmUp(tools, { url: `${origin}/steps.html` });
  const rows = { alone: [] as CostRow[], withLoad: [] as CostRow[] };
  for (const page of pages) {
    const samples = await takeTurns(tools, Math.ceil(rounds / 3), async (tool) => {
      const loading = await costOf(tool, () => load(tool.tab, page));
      const alone = await costOf(tool, () => tool.observe());
      return { alone, withLoad: { ms: loading.ms + alone.ms, cpuMs: loading.cpuMs + alone.cpuMs } };
    });
    for (const part of ['alone', 'withLoad'] as const) {
      const costs = [...samples].map(
        ([tool, own]) => [tool, medianCost(own.map((both) => both[part]))] as const,
      );
      rows[part].push({ page, costs: new Map(costs) });
    }
  }
  const fields = costFields(tools, ours.page);
  return {
    targets: [
      ...judgeLeads('First observation', rows.alone, ours.page, GOAL),
      ...judgeLeads('Load and first observation', rows.withLoad, ours.page),
    ],
    tables: [
      tableOf('First observation (ms)', rows.alone, fields),
      tableOf('Load and first observation (ms)', rows.withLoad, fields),
    ],
  };
}
