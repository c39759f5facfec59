import type { ActionDefinition, Effect, Target } from '../actions/action.js';
import type { Spot } from '../browser/driver-types.js';
import type { Snapshot } from '../browser/snapshot-types.js';
import type { Image } from '../models/model.js';
import type { EscalationCause } from '../records/episode.js';

/** The page at one step. The screenshot is taken only if a route asks. */
export interface View {
  snapshot: Snapshot;
  screenshot(): Promise<Buffer>;
}

/** What came of the step before. */
export interface LastResult {
  /** Absent when the reply held no action, or the action failed. */
  effect?: Effect;
  failed: boolean;
  /** Whether the snapshot is as it was before the action. */
  unchanged: boolean;
  /** Whether the same action had been taken before, on the page as it then was. */
  repeated: boolean;
}

/** What a route shows of the page, under the header that all routes share. */
export interface Observation {
  text: string;
  image?: Image;
  escalation?: EscalationCause;
}

/** A route at work in one episode. */
export interface Route {
  observe(view: View, last?: LastResult): Promise<Observation>;
  /** Throws `ActionFailure` for a target that the latest observation did not show. */
  resolve(target: Target, snapshot: Snapshot): Spot;
  /** May overrule an ending, with a sentence for the model; the episode then goes on. */
  review?(effect: Effect, snapshot: Snapshot): string | undefined;
}

export interface RouteDefinition {
  name: string;
  aliases?: string[];
  about: string;
  /** The part of the instructions that explains its observations. */
  guide: string;
  actions: ActionDefinition[];
  /** Which kinds of request it makes. */
  sends: { textOnly: boolean; images: boolean };
  create(): Route;
}
