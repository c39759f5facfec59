import { tableOf } from '../../../src/report/tables/tables.js';
import { type Findings, judge, lead, ms, times } from '../findings.js';
import type { Stage } from '../stage.js';
import { eachTool, race } from '../timing.js';
import { load, type Tool } from '../tools/tool.js';

/** What every button of steps.html makes appear, sooner or later. */
const EFFECT = 'Arrived';

interface Clicked {
  page: { name: string; group: string };
  figures: Map<Tool, number>;
  stale: (tool: Tool) => number;
}

/** A peer that is quick because it missed the click's effect has not done the same work. */
function leadOverFresh({ figures, stale }: Clicked, ours: Tool): number | undefined {
  return lead(new Map([...figures].filter(([tool]) => tool === ours || stale(tool) === 0)), ours);
}

export async function step({
  tools: all,
  ours,
  origin,
  bare,
  rounds: most,
  peers,
}: Stage): Promise<Findings> {
  const tools = all.filter((tool) => tool.aim && (tool.kind === 'peer' || tool.scope === 'viewport'));
  const url = `${origin}/steps.html`;
  await load(bare, url);
  const rounds = Math.ceil(most / 2);
  const rows: Clicked[] = [];
  for (const button of await bare.getByRole('button').allInnerTexts()) {
    const misses: Tool[] = [];
    const trials = eachTool(tools, (tool) => async () => {
      await load(tool.tab, url);
      const click = await tool.aim!(button);
      return async () => {
        const seen = await click();
        return () => void (seen().includes(EFFECT) || misses.push(tool));
      };
    });
    const figures = await race(trials, rounds);
    // The floor waits for nothing, so its navigation may still be under way.
    await bare.getByText(EFFECT).waitFor();
    const stale = (tool: Tool): number => misses.filter((missed) => missed === tool).length;
    rows.push({ page: { name: button, group: 'steps' }, figures, stale });
  }
  const table = tableOf(`Click, settle, observe (ms, and stale observations of ${rounds})`, rows, [
    ['The click takes effect', ({ page }) => page.name],
    ...tools.map((tool): [string, (row: Clicked) => string] => [
      tool.name,
      ({ figures, stale }) => `${ms(figures.get(tool))}, ${stale(tool)} stale`,
    ]),
    peers && ['Lead over the best fresh peer', (row) => times(leadOverFresh(row, ours.viewport))],
  ]);
  const leads = rows.map((row) => {
    const value = leadOverFresh(row, ours.viewport);
    return { page: row.page, value, met: (value ?? 0) >= 2 };
  });
  const fresh = rows.map(({ page, stale }) => ({
    page,
    value: stale(ours.viewport),
    met: !stale(ours.viewport),
  }));
  return {
    targets: [
      ...judge('Click, settle, observe', '2× faster, at equal freshness', leads),
      ...judge('Stale observations', 'none', fresh, String),
    ],
    tables: [table],
  };
}
