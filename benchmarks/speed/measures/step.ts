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
    peers && ['Lead', ({ figures }) => times(lead(figures, ours.viewport))],
  ]);
  // After any other button, the page's own delay is most of the time.
  const instant = rows.slice(0, 1).map(({ page, figures }) => {
    const value = lead(figures, ours.viewport);
    return { page, value, met: (value ?? 0) >= 8 };
  });
  const fresh = rows.map(({ page, stale }) => ({
    page,
    value: stale(ours.viewport),
    met: !stale(ours.viewport),
  }));
  return {
    targets: [
      ...judge('Click, settle, observe', '8× faster than Playwright MCP', instant),
      ...judge('Stale observations', 'none', fresh, String),
    ],
    tables: [table],
  };
}
