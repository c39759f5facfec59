import type { Outcome } from '../../extensions/library/agent-error.js';
import type { Acted, Question, Spending, TraceStep } from '../../extensions/library/types.js';
import { count, approximately, money, whole } from '../../report/format.js';
import { plain, plainLine } from '../../base/plain-text.js';
import { askYesOrNo } from '../ask.js';

export type DoResult = Spending &
  (({ outcome: 'done' } & Pick<Acted, 'answer' | 'cache'>) | { outcome: Outcome; message: string });

export function showStep({ action, target, result, replayed, skipped }: TraceStep, number: number): void {
  const on = target && !replayed ? ` on ${target}` : '';
  console.error(
    plainLine(
      `${skipped ? '-' : `${number}.`} ${action ?? '(no action)'}${on} -> ${result}${replayed ? ' (from the cache)' : ''}`,
    ),
  );
}

export function askPerson({ kind, action, url }: Question, signal: AbortSignal): Promise<boolean> {
  return askYesOrNo(`${plainLine(`The agent is about to ${action} on ${url} (${kind}).`)} Allow it?`, signal);
}

export function showResult(result: DoResult, json = false): void {
  const { tokens, cost, trace, ...rest } = result;
  if (json) {
    const steps = trace.map((step) => ({
      ...step,
      image: step.image && { width: step.image.width, height: step.image.height },
    }));
    return console.log(JSON.stringify({ ...rest, tokens, cost, trace: steps }, null, 2));
  }
  if (result.outcome === 'done') console.log(plain(result.answer));
  else console.error(plainLine(result.message));
  const replayed = trace.filter((step) => step.replayed).length;
  const figures = [
    count(trace.filter((step) => !step.skipped).length, 'step') +
      (replayed > 0 ? ` (${replayed} from the cache)` : ''),
    `${approximately(tokens.estimated, whole(tokens.input))} tokens in, ${approximately(tokens.estimated, whole(tokens.output))} out`,
    cost ? money([cost]) : 'cost unknown',
  ];
  console.error(figures.join('; '));
}
