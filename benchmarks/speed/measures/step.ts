// A whole step: click, wait and observe. Being quick by missing the click's effect is not the same work, so a tool
// that misses it even once is timed again, and told which words to wait for.
import { sum } from '../../../src/base/values.js';
import { tableOf } from '../../../src/report/tables/tables.js';
import { costFields, type CostRow, type Findings, judge, judgeLeads } from '../findings.js';
import type { Click } from '../page-list.js';
import type { Stage } from '../stage.js';
import { type Cost, costOf, medianCost, takeTurns } from '../timing.js';
import { type Address, load, markTarget, type Tool, waitForWords } from '../tools/tool.js';

const GOAL = 2;

/** The buttons of steps.html. Each makes the page say "Arrived" after the delay that it names. */
const DELAYED = [
  'At once',
  'Timer of 100 ms',
  'Timer of 500 ms',
  'Timer of 700 ms',
  'Fetch of 200 ms',
  'Transition of 300 ms',
  'Navigation of 100 ms',
];

type StepCase = Address & CostRow['page'] & { click: Click; delayMs?: number };

interface StepRow extends CostRow {
  /** How often each tool missed the effect when it was not told of it. */
  stale: Map<Tool, number>;
}

async function sample(tool: Tool, page: StepCase, isTold: boolean): Promise<Cost & { isStale: boolean }> {
  const { click, delayMs = 0 } = page;
  await load(tool.tab, page);
  await markTarget(tool.tab, click);
  if ((await tool.observe()).includes(click.shows))
    throw new Error(`${tool.name} shows "${click.shows}" on ${page.name} before the click.`);
  const step = await tool.aim();
  // A navigation may take the document away from under an observation that did not wait for it.
  const { result, ms, cpuMs } = await costOf(tool, () =>
    isTold ? step(click.shows) : step().catch(() => ''),
  );
  const isStale = !result.includes(click.shows);
  // This throws if the click did nothing, which is no stale observation but a broken case.
  if (isStale)
    await waitForWords(tool.tab, click.shows).catch((cause: unknown) => {
      throw new Error(`${tool.name}'s click on ${page.name} did nothing.`, { cause });
    });
  return { ms: ms - delayMs, cpuMs, isStale };
}

async function timeCase(page: StepCase, tools: Tool[], rounds: number): Promise<StepRow> {
  const unaided = await takeTurns(tools, rounds, (tool) => sample(tool, page, false));
  const stale = new Map([...unaided].map(([tool, own]) => [tool, sum(own, ({ isStale }) => +isStale)]));
  const missed = tools.filter((tool) => stale.get(tool)! > 0);
  const told = await takeTurns(missed, rounds, async (tool) => {
    const cost = await sample(tool, page, true);
    if (cost.isStale) throw new Error(`${tool.name} missed the click on ${page.name} after waiting for it.`);
    return cost;
  });
  const costs = new Map(tools.map((tool) => [tool, medianCost(told.get(tool) ?? unaided.get(tool)!)]));
  return { page, costs, stale };
}

export async function step({ pages, tools: all, ours, origin, rounds: most }: Stage): Promise<Findings> {
  const tools = all.filter(({ scope }) => scope === 'page');
  const rounds = Math.ceil(most / 3);
  const delayed = DELAYED.map((name) => ({
    name,
    group: 'delays',
    url: `${origin}/steps.html`,
    click: { on: name, shows: 'Arrived' },
    delayMs: Number(/\d+/.exec(name) ?? 0),
  }));
  const rows: StepRow[] = [];
  for (const page of [...pages, ...delayed]) rows.push(await timeCase(page, tools, rounds));

  const staleOf = (tool: Tool): string =>
    `${tool.name} ${sum(rows, ({ stale }) => stale.get(tool)!)} of ${rows.length * rounds}`;
  const freshness = rows.map(({ page, stale }) => ({
    page: { ...page, group: 'all' },
    value: 0,
    met: stale.get(ours.page) === 0,
  }));
  const note = ({ stale }: StepRow, tool: Tool): string =>
    stale.get(tool)! > 0 ? `, told (${stale.get(tool)} of ${rounds} stale)` : '';
  return {
    targets: [
      ...judgeLeads("Step on the suites' pages", rows.slice(0, pages.length), ours.page, GOAL),
      ...judgeLeads('Step beyond a known delay', rows.slice(pages.length), ours.page, GOAL),
      ...judge('Stale observations, when not told', 'none', freshness, () => tools.map(staleOf).join(', ')),
    ],
    tables: [tableOf("A step, beyond the page's own delay (ms)", rows, costFields(tools, ours.page, note))],
  };
}
