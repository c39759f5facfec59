import { Bench } from 'tinybench';
import { percentile } from '../../src/report/stats/mean.js';
import { load, stamp, type Tool } from './tools/tool.js';

/** Readies one sample, untimed, and returns what to time. That may return a check, which is run untimed too. */
export type Trial = () => Promise<() => Promise<void | (() => void)>>;

/** The median milliseconds of each trial. They take turns, and each round starts one further along. */
export async function race<K>(trials: Map<K, Trial>, rounds: number): Promise<Map<K, number>> {
  const runners = [...trials].map(([key, trial]) => ({ key, trial, samples: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    const bench = new Bench({ iterations: 1, time: 0, warmup: false, throws: true });
    const first = round % runners.length;
    const order = [...runners.slice(first), ...runners.slice(0, first)];
    order.forEach(({ trial }, index) => {
      let timed: Awaited<ReturnType<Trial>>;
      let check: void | (() => void);
      bench.add(String(index), async () => void (check = await timed()), {
        async: true,
        beforeEach: async () => void (timed = await trial()),
        afterEach: () => check?.(),
      });
    });
    (await bench.run()).forEach(({ result }, index) => {
      if (result.state !== 'completed') throw new Error(`A timing ended as ${result.state}.`);
      order[index]!.samples.push(result.latency.mean);
    });
  }
  return new Map(runners.map(({ key, samples }) => [key, percentile(samples, 0.5)]));
}

export function eachTool(tools: Tool[], trialOf: (tool: Tool) => Trial): Map<Tool, Trial> {
  return new Map(tools.map((tool) => [tool, trialOf(tool)]));
}

/** Observing a page that was observed before and has changed since. */
export function warmTrial(tool: Tool): Trial {
  return async () => {
    const word = await stamp(tool.tab);
    return async () => {
      const seen = await tool.observe();
      return () => {
        if (!seen.includes(word)) throw new Error(`${tool.name} did not show the page's latest change.`);
      };
    };
  };
}

/** Loads a page in every tool's tab, and has each observe it once. */
export async function warmUp(tools: Tool[], url: string, ready?: string): Promise<void> {
  for (const tool of tools) {
    await load(tool.tab, url, ready);
    await tool.observe();
  }
}
