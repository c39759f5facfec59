// The library's contract. It names no type of Playwright's or zod's, since the user's copies may not be ours.
import type { Scope } from '../../browser/snapshot-types.js';
import type { PublicControl } from '../../routes/custom/public-snapshot.js';
import type { Api, Effort } from '../../records/request-choices.js';
import type { Image } from '../../models/model.js';
import type { Money, Usage } from '../../records/episode.js';
import type { LoopSettings } from '../../records/loop-settings.js';
import type { RouteDefinition } from '../../routes/route.js';

/** A Playwright `Page`. */
export interface AnyPage {
  url(): string;
  isClosed(): boolean;
  mainFrame(): unknown;
  context(): unknown;
}

/** A schema of zod 3, zod 4 or zod/mini. */
export interface Schema<Value> {
  safeParseAsync(
    data: unknown,
  ): Promise<
    | { success: true; data: Value }
    | { success: false; error: { issues: readonly { path: readonly PropertyKey[]; message: string }[] } }
  >;
}

export const RISKS = ['pay', 'delete', 'send', 'unclear'] as const;
/** `unclear` is a write that is not recognised, or a page's own "Are you sure?" that does not say of what. */
export type Risk = (typeof RISKS)[number];

export interface Question {
  kind: Risk;
  /** What is about to be done, such as `click "Delete account"`. */
  action: string;
  url: string;
}

export interface CallOptions {
  /** The most actions of one call, 20 by default. */
  maxSteps?: number;
  signal?: AbortSignal;
  onStep?: (step: TraceStep) => void;
}

export interface Permissions {
  /** What may be done without asking. */
  allow?: readonly Risk[];
  /** Asked before anything else that is risky. Only `true` lets it be done. */
  confirm?: (question: Question) => boolean | Promise<boolean>;
}

export interface ActOptions extends CallOptions, Permissions {
  /** Values that the page gets and the model knows only as `${name}`. */
  data?: Record<string, string | number>;
  /** `false` neither reads nor writes the cache. */
  cache?: boolean;
}

export interface AgentOptions extends CallOptions, Permissions, Partial<LoopSettings> {
  /** `provider:name`; zhipu:glm-4v-plus by default. */
  model?: string;
  /** Takes every step that has no image. */
  textModel?: string;
  baseUrl?: string;
  /** The wire protocol. By default, OpenAI's and Anthropic's own at their addresses, and `chat` elsewhere. */
  api?: Api;
  /** The reasoning effort; the model's own by default. */
  effort?: Effort;
  /** Extra fields of each request's body. A key may be a path such as `provider.order`, and null removes a field. */
  params?: Record<string, unknown>;
  /** Extra headers. A value may hold `${NAME}`, for a variable of the environment or `.env`. */
  headers?: Record<string, string>;
  /** The deadline of one model call. */
  timeoutMs?: number;
  /** The limit on a reply's tokens. */
  maxOutput?: number;
  /** A JSON file of your own prices. */
  prices?: string;
  /** For all calls together: money such as `2USD`, or tokens such as `500k`. */
  budget?: string;
  /** A route's name, or what `defineRoute` gives; `hybrid` by default. */
  route?: string | RouteDefinition;
  /** The config file that names your own routes. */
  config?: string;
  scope?: Scope;
  /** Origins that the agent may visit, besides the one that the page is on. */
  sites?: readonly string[];
  /** CSS selectors of what no model may see. */
  mask?: readonly string[];
  /** Paths of the files that may be uploaded. */
  files?: readonly string[];
  /** A file to keep the action cache in, or `false` for no cache. By default it is in memory. */
  cache?: string | boolean;
}

/** One action. When a reply holds several, the first has the model call's prompt, image, reply, tokens and cost. */
export interface TraceStep {
  action?: string;
  /** The control that it acted on, such as `button "Save"`. */
  target?: string;
  result: string;
  /** Whether it came from the cache, with no model call. */
  replayed: boolean;
  /** Set when it was not run, because its reply's actions were stopped before it. */
  skipped?: true;
  prompt?: string;
  image?: Image;
  reply?: string;
  tokens?: Usage;
  cost?: Money | null;
}

/** What one call used. `cost` is null if the model's price is unknown. */
export interface Spending {
  tokens: Usage;
  cost: Money | null;
  trace: TraceStep[];
}

export interface Acted<Page = AnyPage> extends Spending {
  answer: string;
  /** Whether all, some or none of the work came from the cache. */
  cache: 'hit' | 'partial' | 'miss' | 'off';
  /** The tab that it ended in, which may be one that your page opened. */
  page: Page;
}

export interface Extracted<Value> extends Spending {
  value: Value;
}

export interface Checked extends Spending {
  holds: boolean;
  reason: string;
}

export interface Observed extends Spending {
  text: string;
  image?: Image;
  elements: PublicControl[];
  /** What it would take to send this to the model. */
  estimate: { tokens: number; cost: Money | null };
}

export interface Agent<Page = AnyPage> {
  act(goal: string, options?: ActOptions): Promise<Acted<Page>>;
  extract<Value>(what: string, schema: Schema<Value>, options?: CallOptions): Promise<Extracted<Value>>;
  check(claim: string, options?: CallOptions): Promise<Checked>;
  observe(options?: Pick<CallOptions, 'signal'>): Promise<Observed>;
  /** What all calls so far have used. */
  spent(): Promise<Omit<Spending, 'trace'>>;
}
