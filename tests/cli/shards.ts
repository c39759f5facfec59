// Shards' folders written directly, for tests of merge that need no browser.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { keyOf, NO_USAGE } from '../../src/records/episode.js';
import { plannedEpisodes, type RunInfo } from '../../src/records/run.js';

export const infoOf = (ids: string[], seeds: number): RunInfo => ({
  ...{ format: 1, kind: 'mock', startedAt: '2026-01-01T00:00:00.000Z', volume: 1, margin: 0.1, workers: 1 },
  settings: {
    ...{ routes: ['text', 'vision'], models: ['mock'], seeds, repeats: 1 },
    ...{ scope: 'viewport', viewport: { width: 1280, height: 800 }, locale: 'en-US' },
  },
  tasks: ids.map((id) => ({ id, category: 'own', visual: false, weight: 1, fingerprint: id })),
  prompts: { text: 'a', vision: 'b' },
  versions: { routebench: '1' },
});

export const RESULT = {
  ...{ outcome: 'pass', detail: '', goal: '', steps: 1, images: 0, cost: null, promptCut: false },
  tokens: { ...NO_USAGE, input: 100, observation: 50 },
  ms: { observe: 1, model: 1, act: 1, settle: 1, wait: 0 },
  ...{ escalations: [], answeredBy: ['mock'], replies: { bad: 0, repaired: 0, cutOff: 0 } },
};

/** Each trace's instructions are its episode's key. */
export function writeShards(parent: string, whole: RunInfo, count: number) {
  return Array.from({ length: count }, (_, at) => {
    const [folder, info] = [join(parent, String(at + 1)), { ...whole, shard: { index: at + 1, count } }];
    mkdirSync(folder, { recursive: true });
    const lines = plannedEpisodes(info).map((key) => {
      const trace = `traces/${key.task.replace(' ', '_')}/${key.route}-mock-s${key.seed}-r1`;
      mkdirSync(join(folder, trace), { recursive: true });
      writeFileSync(
        join(folder, trace, 'trace.json'),
        JSON.stringify({ instructions: keyOf(key), steps: [] }),
      );
      return `${JSON.stringify({ ...key, ...RESULT, trace })}\n`;
    });
    writeFileSync(join(folder, 'episodes.jsonl'), lines.join(''));
    writeFileSync(join(folder, 'run.json'), JSON.stringify(info));
    return folder;
  });
}
