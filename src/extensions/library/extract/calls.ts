// The library calls that never act on the page: `extract`, `check` and `observe`.
import { z } from 'zod';
import { observe, takeView } from '../../../agent/observe.js';
import { setDialogPolicy } from '../../../browser/dialogs.js';
import { NO_USAGE } from '../../../records/episode.js';
import { withHints } from '../../../routes/custom/public-snapshot.js';
import type { Interceptor } from '../../../runtime/interceptor.js';
import { CallStopped } from '../agent-error.js';
import type { AgentCall, PendingCall } from '../call.js';
import { captchaInterceptor } from '../captcha.js';
import { checkText } from '../options.js';
import type { Checked, Extracted, Observed, Schema, Spending } from '../types.js';
import { mapStrings } from '../../../base/values.js';
import { PageReader } from './read.js';
import { describeSchema } from './schemas.js';

type WithoutSpending<Result> = Promise<Omit<Result, keyof Spending>>;

const verdict = z.object({ reason: z.string(), holds: z.boolean() });

/** Opens the page for a call that only reads. Its `confirm` and `prompt` dialogs are cancelled, as Playwright's default is. */
function readOnly<T>(
  pending: PendingCall,
  interceptors: Interceptor[],
  look: (call: AgentCall) => Promise<T>,
): Promise<T> {
  return pending.open(interceptors, async (call) => {
    const release = setDialogPolicy(call.runtime.page, (dialog) =>
      Promise.resolve(dialog.type() === 'alert'),
    );
    try {
      await call.runtime.settle();
      return await look(call);
    } finally {
      release();
    }
  });
}

async function answer<Value>(call: PendingCall, question: string, schema: Schema<Value>): Promise<Value> {
  // A description or a literal may hold a value of `data`.
  const described = mapStrings(await describeSchema(schema), (text) => call.secrets.hide(text));
  const shape = { schema, described };
  return readOnly(call, [captchaInterceptor], (opened) => new PageReader(opened, question, shape).read());
}

export async function extract<Value>(
  call: PendingCall,
  what: string,
  schema: Schema<Value>,
): WithoutSpending<Extracted<Value>> {
  checkText('what to extract', what);
  return { value: await answer(call, `Extract: ${what}`, schema) };
}

export async function check(call: PendingCall, claim: string): WithoutSpending<Checked> {
  checkText('the claim', claim);
  const question = `Claim: ${claim}\nDoes the page show this to be true? Give the evidence in a sentence, then your verdict.`;
  try {
    const { holds, reason } = await answer(call, question, verdict);
    return { holds, reason: call.secrets.hide(reason) };
  } catch (error) {
    if (error instanceof CallStopped && error.outcome === 'not-found')
      return { holds: false, reason: error.message };
    throw error;
  }
}

export function observePage(pending: PendingCall): WithoutSpending<Observed> {
  return readOnly(pending, [], async (call) => {
    const { runtime, route, model } = call;
    const view = await takeView(runtime, route, call);
    const { text, image } = await observe(route.create(), view);
    const tokens = model.estimate(text, image);
    const cost = model.price({ ...NO_USAGE, input: tokens }, { image: image !== undefined });
    call.trace.report({ result: 'ok', replayed: false, prompt: text, image });
    return { text, image, elements: view.snapshot.controls.map(withHints), estimate: { tokens, cost } };
  });
}
