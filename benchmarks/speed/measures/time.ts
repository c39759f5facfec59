import type { Scope } from '../../../src/browser/snapshot-types.js';
import { type Table, tableOf } from '../../../src/report/tables/tables.js';
import type { TimedPage } from '../page-list.js';
import { type Findings, judge, lead, ms, pageLabel, times } from '../findings.js';
import type { Stage } from '../stage.js';
import { eachTool, race, warmTrial, warmUp } from '../timing.js';
import { load, type Tool, VIEWPORT } from '../tools/tool.js';

/** A page of this many screens is a long one. */
const LONG = 10;

interface Timed {
  page: TimedPage;
  screens: number;
  figures: Map<Tool, number>;
}

async function timePages(
  stage: Stage,
  time: (url: string, ready?: string) => Promise<Map<Tool, number>>,
): Promise<Timed[]> {
  const rows: Timed[] = [];
  for (const page of stage.pages) {
    const figures = await time(stage.site + page.path, page.ready);
    const height = await stage.driver.page.evaluate(() => document.documentElement.scrollHeight);
    rows.push({ page, figures, screens: height / VIEWPORT.height });
  }
  return rows;
}

function findingsOf(stage: Stage, rows: Timed[], when: string): Findings {
  const faster = (name: string, scope: Scope, goal: number, some = rows): Findings['targets'] =>
    judge(
      `${name}, ${when}`,
      `${goal}× faster`,
      some.map(({ page, figures }) => {
        const value = lead(figures, stage.ours[scope]);
        return { page, value, met: (value ?? 0) >= goal };
      }),
    );
  const table: Table = tableOf(`Text observation, ${when} (ms)`, rows, [
    ['Page', ({ page }) => pageLabel(page)],
    ['Screens', ({ screens }) => screens.toFixed(1)],
    ...[...(rows[0]?.figures.keys() ?? [])].map((tool): [string, (row: Timed) => string] => [
      tool.name,
      ({ figures }) => ms(figures.get(tool)),
    ]),
    stage.peers && ['Lead, page', ({ figures }) => times(lead(figures, stage.ours.page))],
    stage.peers && ['Lead, viewport', ({ figures }) => times(lead(figures, stage.ours.viewport))],
  ]);
  const long = rows.filter(({ screens }) => screens >= LONG);
  return {
    targets: [
      ...faster('Whole page', 'page', 3),
      ...faster('Viewport', 'viewport', 5),
      ...faster('Viewport of a long page', 'viewport', 20, long),
    ],
    tables: [table],
  };
}

export async function warm(stage: Stage): Promise<Findings> {
  const rows = await timePages(stage, async (url, ready) => {
    await warmUp(stage.tools, url, ready);
    return race(eachTool(stage.tools, warmTrial), stage.rounds);
  });
  return findingsOf(stage, rows, 'warm');
}

/** The first observation of a newly loaded document, with whatever a tool must first put into it. */
export async function first(stage: Stage): Promise<Findings> {
  const tools = stage.tools.filter(({ kind }) => kind !== 'floor');
  // So that no tool's start-up in Node is charged to the first page.
  await warmUp(tools, `${stage.origin}/steps.html`);
  const rows = await timePages(stage, (url, ready) => {
    const trials = eachTool(tools, (tool) => async () => {
      await load(tool.tab, url, ready);
      return async () => void (await tool.observe());
    });
    return race(trials, Math.ceil(stage.rounds / 3));
  });
  return findingsOf(stage, rows, 'first');
}
