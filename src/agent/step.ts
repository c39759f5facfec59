import type { Image, Reply } from '../models/model.js';
import type { Phases } from '../records/episode.js';
import type { ActionRecord, StepRecord } from '../records/trace.js';

/** One turn of the loop, filled in as it goes, so that an error loses nothing that was paid for. */
export interface Step extends Omit<StepRecord, 'image' | 'earlierImages' | 'reply'> {
  image?: Image;
  /** Another program's request may hold many images: `image` is the last, and some may not have been kept. */
  earlierImages?: Image[];
  imageCount?: number;
  /** Whether another program's request held an image as base64 text, which the model cannot see. */
  hasImageAsText?: boolean;
  /** The part of the input tokens that was this step's own page. */
  observationTokens: number;
  reply?: Reply;
  repaired: boolean;
}

export function noTime(): Phases {
  return { observe: 0, model: 0, act: 0, settle: 0, wait: 0 };
}

/** A step whose request is about to be sent. */
export function beginStep(prompt: string, fields: Partial<Step>): Step {
  return { prompt, observationTokens: 0, repaired: false, result: '', ms: noTime(), ...fields };
}

/** Adds an action to a step, and returns its record to be filled in. */
export function addAction(step: Step, record: ActionRecord): ActionRecord {
  if (!step.actions) step.action = record.action;
  (step.actions ??= []).push(record);
  return record;
}

/** Adds the time that `work` takes to one phase. */
export async function timed<T>(ms: Phases, phase: keyof Phases, work: () => Promise<T>): Promise<T> {
  const start = performance.now();
  try {
    return await work();
  } finally {
    ms[phase] += performance.now() - start;
  }
}
