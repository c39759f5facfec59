import { createHash } from 'node:crypto';
import { actionsOf } from '../records/trace.js';
import type { Step } from './step.js';

const LONGEST_CYCLE = 4;
const CYCLES_ALLOWED = 3;
const BAD_REPLIES_ALLOWED = 3;

function digest(data: string | Buffer): string {
  return createHash('sha1').update(data).digest('base64');
}

/** Watches an episode's actions for signs that it is getting nowhere. */
export class Progress {
  private readonly tried = new Set<string>();
  private readonly attempts: string[] = [];
  private badReplies = 0;

  /** Notes a reply, and says whether the actions that it ran had been taken in this state before. */
  record(state: string, step: Step): boolean {
    const { image } = step;
    this.badReplies = step.action === undefined ? this.badReplies + 1 : 0;
    if (step.action === undefined) return false;
    const tried = actionsOf(step).flatMap(({ action, skipped }) => (skipped ? [] : (action ?? [])));
    const attempt = `${state} ${tried.join(' ')}`;
    // The image counts: a canvas can change while the snapshot stays as it was.
    this.attempts.push(image ? `${attempt} ${digest(image.data)}` : attempt);
    const repeated = this.tried.has(attempt);
    this.tried.add(attempt);
    return repeated;
  }

  /** Why the episode should stop, if it should. */
  stuck(): { reason: 'loop' | 'bad-replies'; detail: string } | undefined {
    if (this.badReplies >= BAD_REPLIES_ALLOWED)
      return { reason: 'bad-replies', detail: `${this.badReplies} replies in a row held no usable action.` };
    for (let period = 1; period <= LONGEST_CYCLE; period++) {
      const length = period * CYCLES_ALLOWED + 1;
      const recent = this.attempts.slice(-length);
      if (recent.length === length && recent.every((attempt, index) => attempt === recent[index % period]))
        return { reason: 'loop', detail: 'It kept repeating the same actions on the same pages.' };
    }
    return undefined;
  }
}
