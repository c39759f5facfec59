import type { Step } from '../agent/step.js';
import type { Call, Image, Model, Reply } from '../models/model.js';

async function looksAlike(before?: Image, now?: Image): Promise<boolean> {
  if (!before || !now) return before === now;
  if (before.width !== now.width || before.height !== now.height) return false;
  const { imageDifference } = await import('../models/replies/image-difference.js');
  return (await imageDifference(before.data, now.data)) === undefined;
}

async function paidFor({ prompt, step }: Call, plays: Step[][]): Promise<Reply | undefined> {
  for (const steps of plays) {
    const earlier = steps[step - 1];
    if (earlier?.reply && earlier.prompt === prompt.text && (await looksAlike(earlier.image, prompt.image)))
      return earlier.reply;
  }
  return undefined;
}

/** A model that answers from an episode's earlier plays wherever it is shown the same, and so is not paid twice. */
export function reusingReplies(model: Model, plays: Step[][]): Model {
  return { ...model, complete: async (call) => (await paidFor(call, plays)) ?? model.complete(call) };
}
