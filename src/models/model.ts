import { CodedError, type Wording } from '../base/errors.js';
import type { Size } from '../base/geometry.js';
import type { EpisodeKey, Money, Usage } from '../records/episode.js';
import type { ActionRecord, Reasoning, ToolCall } from '../records/trace.js';
import type { PointSpace } from './providers/points.js';
import type { Api, ModelRequest } from './request.js';

export interface Image extends Size {
  data: Buffer;
  type: `image/${string}`;
}

export interface ModelCall {
  episode: EpisodeKey;
  /** From 1. */
  step: number;
  request: ModelRequest;
  signal: AbortSignal;
}

export interface Reply {
  /** What the model said, without its reasoning or tool calls. */
  text: string;
  toolCalls?: ToolCall[];
  /** For a conversation to hand back in this reply's message. */
  reasoning?: Reasoning;
  /** Whether it stopped at the output limit. */
  cutOff: boolean;
  /** The model that the provider says answered. */
  answeredBy: string;
  /** The company that ran the model, when the provider passes calls on to others, as OpenRouter does. */
  host?: string;
  usage: Usage;
  /** Null when the price or the usage is unknown. */
  cost: Money | null;
  /** Whether the provider counted far fewer input tokens than were sent, as when it cuts a long prompt. */
  promptCut: boolean;
  /** The time of the attempt that succeeded. */
  ms: number;
  /** The time before that attempt was sent: preparing it, queueing, failed attempts and backoff. */
  waitMs: number;
  /** In a replay that matches targets: what came of this reply's actions when it was recorded. */
  recorded?: ActionRecord[];
  /** The provider's whole body with the key redacted, for a request that has an `original`. */
  original?: unknown;
}

export interface Model {
  /** `provider:name`, or `mock`. */
  readonly name: string;
  /** Whether it can answer any request. The mock and a replay can answer only those of our own loop. */
  readonly isReal?: boolean;
  /** The protocol of our own requests to a real model. */
  readonly api?: Api;
  complete(call: ModelCall): Promise<Reply>;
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
