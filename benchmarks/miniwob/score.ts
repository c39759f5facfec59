import type { TaskEnd, CheckResult } from '../../src/tasks/task.js';
import { CONTINUOUS } from './catalogue.js';
import type { PageStatus } from './protocol.js';

/** MiniWoB++ asks for a threshold on its continuous tasks and names none, so this one is ours. */
const NEAR_ENOUGH = 0.9;

/** Strict success needs the full reward. BrowserGym's lenient rule takes any reward above 0. */
export function scoreEpisode(task: string, status: PageStatus, ending: TaskEnd): CheckResult {
  if (status.kind === 'ended') {
    // Pages add up fractions, so a full reward can arrive as 0.9999999999999999.
    const reward = Number(status.reward.toFixed(9));
    const needed = CONTINUOUS.has(task) ? NEAR_ENOUGH : 1;
    const told = {
      lenient: reward > 0,
      detail: `The page gave a reward of ${Math.floor(reward * 1000) / 1000}`,
    };
    return reward >= needed
      ? { pass: true, ...told, detail: `${told.detail}.` }
      : { pass: false, reason: 'wrong-state', ...told, detail: `${told.detail}; a pass needs ${needed}.` };
  }
  const lost = { pass: false, lenient: false } as const;
  if (status.kind === 'left')
    return {
      ...lost,
      reason: 'wrong-state',
      detail: "It left or reloaded the task's page, which ends the episode.",
    };
  return ending.kind === 'fail'
    ? { ...lost, reason: 'gave-up', detail: `It gave up: ${ending.reason}` }
    : { ...lost, reason: 'wrong-state', detail: 'It stopped before the page had ended the episode.' };
}
