import { CodedError, type Wording } from '../base/errors.js';
import type { Size } from '../base/geometry.js';
import type { EpisodeKey, Money, Usage } from '../records/episode.js';
import type { PointSpace } from './providers/points.js';

export interface Image extends Size {
  data: Buffer;
  type: `image/${string}`;
}

/** One step's whole request. */
export interface Prompt {
  instructions: string;
  /** Goal, history, note and the observation's text. */
  text: string;
  image?: Image;
}

export interface Call {
  episode: EpisodeKey;
  /** From 1. */
  step: number;
  prompt: Prompt;
  signal: AbortSignal;
}

export interface Reply {
  text: string;
  /** Whether it stopped at the output limit. */
  cutOff: boolean;
  /** The model that the provider says answered. */
  answeredBy: string;
  usage: Usage;
  /** Null when the price or the usage is unknown. */
  cost: Money | null;
  /** Whether the provider counted far fewer input tokens than were sent, as when it cuts a long prompt. */
  promptCut: boolean;
  /** The time of the attempt that succeeded. */
  ms: number;
  /** Failed attempts, backoff and queueing. */
  waitMs: number;
}

/** A chat request that another program wrote, and what it holds. */
export interface Chat {
  /** In OpenAI's form, not streamed. Its `model` is replaced. */
  body: { messages: ChatMessage[] } & Record<string, unknown>;
  /** All the words in it, tools and response format included. */
  text: string;
  /** The part of `text` that every server counts in full: what the messages say. */
  said: string;
  images: Size[];
}

export interface ChatMessage extends Record<string, unknown> {
  role: string;
  content?: string | ({ type: string; text?: string; image_url?: { url: string } } & object)[] | null;
}

export interface Forwarded extends Reply {
  /** The provider's whole answer, with any key hidden. */
  completion: unknown;
}

export interface Model {
  /** `provider:name`, or `mock`. */
  readonly name: string;
  complete(call: Call): Promise<Reply>;
  /** Only a real model has this. */
  forward?: (chat: Chat, signal: AbortSignal) => Promise<Forwarded>;
  /** Estimated input tokens of some text and an image, by this model's rule. */
  estimate(text: string, image?: Size): number;
  /** What one call with this usage costs, or null if unknown. `image: false` prices a step that a text model takes. */
  price(usage: Usage, step?: { image: boolean }): Money | null;
  /** How this model was trained to write the points of an image. */
  pointSpace(image: Size): PointSpace;
}

/**
 * A call that gave no reply. `fatal` (bad key, no balance, unknown model) and `budget` stop the run;
 * `too-long` fails the episode; `failed` makes it an error.
 */
export class ModelError extends CodedError {
  constructor(
    readonly kind: 'fatal' | 'budget' | 'too-long' | 'failed',
    wording: Wording,
    option?: string,
  ) {
    super(wording, { code: 'model', option });
  }
}
