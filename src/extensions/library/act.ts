import { basename } from 'node:path';
import type { Page } from 'playwright';
import { play } from '../../agent/loop.js';
import { UsageError } from '../../base/errors.js';
import { SECRET_PLACEHOLDER } from '../../runtime/privacy/secrets.js';
import { CallStopped } from './agent-error.js';
import { digest } from './action-cache/entry.js';
import { Recorder } from './action-cache/recorder.js';
import { replay } from './action-cache/replay.js';
import type { CacheStore } from './action-cache/store.js';
import { Approvals } from './approvals/approvals.js';
import { approvalsInterceptor } from './approvals/interceptor.js';
import type { PendingCall } from './call.js';
import { captchaInterceptor } from './captcha.js';
import type { Acted, Permissions } from './types.js';

type ActResult = Pick<Acted<Page>, 'answer' | 'cache' | 'page'>;

/** The goal, with the names of the values that the model may type and with what a replay has done. */
function goalForModel(goal: string, names: string[], done: string[]): string {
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
  pending: PendingCall,
  userGoal: string,
  { files = [], store, ...permissions }: Permissions & { files?: readonly string[]; store?: CacheStore },
): Promise<ActResult> {
  const { secrets, trace } = pending;
  const names = Object.keys(secrets.values).sort();
  const unknown = [...userGoal.matchAll(SECRET_PLACEHOLDER)].find(([, name]) => !names.includes(name!));
  if (unknown) throw new UsageError(`The goal names ${unknown[0]}; give its value in data.`);
  const offer = files.map((path) => JSON.stringify(basename(path))).join(', ');
  const goal = secrets.hide(
    offer
      ? `${userGoal}\nTo upload a file, type its name into the file field or button: ${offer}.`
      : userGoal,
  );
  const recorder = store && new Recorder(goal, secrets);
  const approvals = new Approvals(pending.signal, permissions);
  const guards = [approvalsInterceptor(approvals, pending), captchaInterceptor];

  let save: (() => void) | undefined;
  const result = await pending.open(
    recorder ? [recorder, ...guards] : guards,
    async (call): Promise<ActResult> => {
      const { runtime } = call;
      // The names of `data` count, and its values do not.
      const key = digest(secrets.hide(runtime.page.url().replace(/:\d+\//, '/')), goal, names);
      await runtime.settle();
      const { done, answer } = recorder ? await replay(call, recorder, store.get(key)) : { done: [] };
      if (answer !== undefined) return { answer, cache: 'hit', page: runtime.page };

      const end = await play({
        ...call,
        goal: goalForModel(goal, names, done),
        maxSteps: call.maxSteps - done.length,
        steps: trace.steps,
        onAction() {
          recorder?.endStep();
          trace.reportModelStep();
        },
      });
      if (end.kind === 'stopped')
        throw new CallStopped(
          end.reason,
          // The loop does not count the steps that were replayed.
          end.reason === 'step-limit' ? `It had not finished after ${call.maxSteps} steps.` : end.detail,
        );
      if (end.kind !== 'finish')
        throw new CallStopped(
          'gave-up',
          `The model gave up: ${('reason' in end && end.reason) || 'it gave no reason.'}`,
        );
      const cache = store ? (done.length > 0 ? 'partial' : 'miss') : 'off';
      const entry = recorder?.finish(end.answer);
      if (entry) save = () => store!.set(key, entry);
      return { answer: end.answer, cache, page: runtime.page };
    },
  );
  // A request that the last action caused may have been refused as the runtime closed.
  await approvals.waitForAnswers();
  save?.();
  return result;
}
