import { basename } from 'node:path';
import { play } from '../../agent/loop.js';
import { UsageError } from '../../base/errors.js';
import { PLACEHOLDER } from '../../runtime/privacy/secrets.js';
import { Stop } from './agent-error.js';
import { digest } from './action-cache/entry.js';
import { Recorder } from './action-cache/recorder.js';
import { replay } from './action-cache/replay.js';
import type { Store } from './action-cache/store.js';
import type { Call } from './call.js';
import { guarded } from './approvals/guarded.js';
import type { Acted, Permissions } from './types.js';

type Ending = Pick<Acted, 'answer' | 'cache'>;

/** The goal, with the names of the values that the model may type and with what a replay has done. */
function briefing(goal: string, names: string[], done: string[]): string {
  const values = names.map((name) => `\${${name}}`).join(', ');
  return [
    goal,
    values &&
      `You are given ${values}. Write such a name just as it is: the page gets the value, and you see the name.`,
    done.length > 0 &&
      `These steps have just been done for you. Do not repeat them; go on from the page as it is now, or finish if the goal is reached:\n${done.map((step) => `- ${step}`).join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Replays what the cache knows of a goal, and has the model do the rest. */
export async function act(
  call: Call,
  given: string,
  { files = [], store, ...permissions }: Permissions & { files?: readonly string[]; store?: Store },
): Promise<Ending> {
  const { secrets, trace } = call;
  const names = Object.keys(secrets.values).sort();
  const unknown = [...given.matchAll(PLACEHOLDER)].find(([, name]) => !names.includes(name!));
  if (unknown) throw new UsageError(`The goal names ${unknown[0]}; give its value in data.`);
  const offer = files.map((path) => JSON.stringify(basename(path))).join(', ');
  const goal = secrets.hide(
    offer ? `${given}\nTo upload a file, type its name into the file field or button: ${offer}.` : given,
  );
  // The names of `data` count, and its values do not.
  const key = digest(secrets.hide(call.driver.page.url().replace(/:\d+\//, '/')), goal, names);
  const known = store?.get(key);

  const { ending, entry } = await guarded(call, permissions, async (asking) => {
    const recorder = store && new Recorder(asking, goal, secrets);
    const driver = recorder?.driver ?? asking;
    await driver.settle();
    const { done, answer } = known ? await replay({ ...call, driver }, goal, known) : { done: [] };
    if (answer !== undefined) return { ending: { answer, cache: 'hit' } satisfies Ending };

    const end = await play({
      ...call,
      driver,
      goal: briefing(goal, names, done),
      maxSteps: call.maxSteps - done.length,
      steps: trace.steps,
      onStep: () => trace.tell(),
    });
    if (end.kind === 'stopped')
      throw new Stop(
        end.reason,
        end.reason === 'step-limit' ? `It had not finished after ${call.maxSteps} steps.` : end.detail,
      );
    if (end.kind !== 'finish')
      throw new Stop(
        'gave-up',
        `The model gave up: ${('reason' in end && end.reason) || 'it gave no reason.'}`,
      );
    const cache = store ? (done.length > 0 ? 'partial' : 'miss') : 'off';
    return { ending: { answer: end.answer, cache } satisfies Ending, entry: recorder?.finish(end.answer) };
  });
  if (entry) store!.set(key, entry);
  return ending;
}
