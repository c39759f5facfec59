import { readdirSync, readFileSync } from 'node:fs';
import { sum } from '../../src/base/values.js';
import { percentile } from '../../src/report/stats/mean.js';
import { type Address, load, stamp, type Tool } from './tools/tool.js';

/** Samples of each key. The keys take turns, and each round starts one further along. */
export async function takeTurns<K, S>(
  keys: K[],
  rounds: number,
  sample: (key: K) => Promise<S>,
): Promise<Map<K, S[]>> {
  const samples = new Map(keys.map((key) => [key, [] as S[]]));
  for (let round = 0; round < rounds; round++) {
    const first = round % keys.length;
    for (const key of [...keys.slice(first), ...keys.slice(0, first)])
      samples.get(key)!.push(await sample(key));
  }
  return samples;
}

/** Readies one sample, untimed, and returns what to time. That may return a check, which is run untimed too. */
export type Trial = () => Promise<() => Promise<void | (() => void)>>;

/** The median milliseconds of each trial. */
export async function race<K>(trials: Map<K, Trial>, rounds: number): Promise<Map<K, number>> {
  const samples = await takeTurns([...trials.keys()], rounds, async (key) => {
    const timed = await trials.get(key)!();
    const start = performance.now();
    const check = await timed();
    const ms = performance.now() - start;
    check?.();
    return ms;
  });
  return new Map([...samples].map(([key, times]) => [key, percentile(times, 0.5)]));
}

export interface Cost {
  ms: number;
  /** Of Node and of the tool's browser. NaN except on Linux. */
  cpuMs: number;
}

/** Each thread's CPU milliseconds so far. The figure for a whole process has steps of 10 ms, which is too coarse. */
function threadTimes(processIds: number[]): Map<string, number> {
  const times = new Map<string, number>();
  for (const id of processIds)
    try {
      for (const thread of readdirSync(`/proc/${id}/task`))
        times.set(thread, parseInt(readFileSync(`/proc/${id}/task/${thread}/schedstat`, 'utf8')) / 1e6);
    } catch {
      // It ended meanwhile, or this is not Linux.
    }
  return times;
}

export async function costOf<T>({ browser }: Tool, work: () => Promise<T>): Promise<Cost & { result: T }> {
  const processIds = await browser.processIds();
  const [before, node, start] = [threadTimes(processIds), process.cpuUsage(), performance.now()];
  const result = await work();
  const [ms, { user, system }] = [performance.now() - start, process.cpuUsage(node)];
  const after = threadTimes(processIds);
  const started = (await browser.processIds()).filter((id) => !processIds.includes(id));
  // A thread that was missed at the start has no figure to count from.
  const inBrowser =
    sum([...after], ([thread, time]) => time - (before.get(thread) ?? time)) +
    sum([...threadTimes(started).values()], Number);
  return { result, ms, cpuMs: after.size > 0 ? (user + system) / 1000 + inBrowser : NaN };
}

export function medianCost(costs: Cost[]): Cost {
  const median = (unit: keyof Cost): number =>
    percentile(
      costs.map((cost) => cost[unit]),
      0.5,
    );
  return { ms: median('ms'), cpuMs: median('cpuMs') };
}

export async function costsOf(
  tools: Tool[],
  rounds: number,
  sample: (tool: Tool) => Promise<Cost>,
): Promise<Map<Tool, Cost>> {
  const samples = await takeTurns(tools, rounds, sample);
  return new Map([...samples].map(([tool, costs]) => [tool, medianCost(costs)]));
}

/** Observes a page that was observed before and has changed since. */
export async function warmSample(tool: Tool): Promise<Cost> {
  const word = await stamp(tool.tab);
  const cost = await costOf(tool, () => tool.observe());
  if (!cost.result.includes(word)) throw new Error(`${tool.name} did not show the page's latest change.`);
  return cost;
}

/** Loads a page in every tool's tab, and has each tool observe it once. */
export async function warmUp(tools: Tool[], address: Address): Promise<void> {
  for (const tab of new Set(tools.map(({ tab }) => tab))) await load(tab, address);
  for (const tool of tools) await tool.observe();
}
