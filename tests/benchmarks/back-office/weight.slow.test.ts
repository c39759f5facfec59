import { expect, test } from 'vitest';
import { sum } from '../../../src/base/values.js';
import { selectRoutes } from '../../../src/routes/index.js';
import { scratch } from '../../report/scratch.js';
import { playOnMock } from '../../runner/play.js';
import { taskNamed } from '../scenes.js';
import { backOfficePlays } from '../../../benchmarks/tasks/plays/index.js';

test(
  'on text, a task takes 8 to 20 actions, well within its limit, and the mean step shows 500 tokens or more',
  { timeout: 600_000 },
  async () => {
    const ids = Object.keys(backOfficePlays).filter((id) => !taskNamed(id).visual);
    const { episodes } = await playOnMock(scratch()(), ids, selectRoutes(['text']));
    expect(episodes.map(({ outcome }) => outcome)).toEqual(ids.map(() => 'pass'));
    for (const { task, actions } of episodes) {
      // The last action only finishes.
      expect(actions - 1, task).toBeGreaterThanOrEqual(8);
      expect(actions - 1, task).toBeLessThanOrEqual(20);
      expect(taskNamed(task).maxSteps, task).toBeGreaterThanOrEqual(2 * actions);
    }
    const tokensPerStep =
      sum(episodes, ({ tokens }) => tokens.observation) / sum(episodes, ({ steps }) => steps);
    expect(tokensPerStep).toBeGreaterThanOrEqual(500);
  },
);
