import type { ActionDefinition, Effect, Purpose, Target } from '../actions/action.js';
import type { TargetSyntax } from '../actions/target-syntax.js';
import { ActionFailure, type Driver, type PageChange, type ResolvedTarget } from '../browser/driver-types.js';
import type { Control, Detail, Snapshot } from '../browser/snapshot-types.js';
import type { Image, Model } from '../models/model.js';
import type { Aim, EscalationCause } from '../records/episode.js';
import type { RouteOptions } from './options.js';

/** The page at one step. The screenshot is taken only if a route asks. */
export interface View {
  snapshot: Snapshot;
  screenshot(): Promise<Buffer>;
  /** For questions that the snapshot cannot answer. A route never acts. */
  driver: Driver;
  options: RouteOptions;
  model: Pick<Model, 'pointSpace'>;
}

/** What came of the step before. Of several actions, it tells of the last that was tried. */
export interface LastResult {
  /** The targets of the last action that was tried, as the model wrote them. */
  targets?: Target[];
  /** Absent when the reply held no action, or the action failed. */
  effect?: Effect;
  failure?: ActionFailure;
  /** What the last action did to the page. Absent unless it was done, and was an action on the page. */
  change?: PageChange;
  /** Whether the snapshot is as it was before the action. */
  unchanged: boolean;
  /** Whether the same action had been taken before, on the page as it then was. */
  repeated: boolean;
}

/** What a route shows of the page, under the header that all routes share. */
export interface Observation {
  text: string;
  image?: Image;
  /** Whether the image shows only a part of the viewport. */
  isCrop?: boolean;
  escalation?: EscalationCause;
}

/** Where to act and, for a target that was a point, how to find out how well the model aimed. */
export type Resolved = ResolvedTarget & { aim?: () => Aim | Promise<Aim> };

/** A route at work in one episode. */
export interface Route {
  observe(view: View, last?: LastResult): Promise<Observation>;
  /** Throws `ActionFailure` for a target that the latest observation did not show. */
  resolve(target: Target, view: View, purpose: Purpose): Resolved | Promise<Resolved>;
  /** What the model calls a control of the latest observation, if not its number. */
  nameOf?(control: Control): string | undefined;
  /** Rewrites a reply of the route's own form in the action language. */
  parse?(reply: string): string;
  /** May reject a `finish` or `fail`, with a sentence for the model; the episode then goes on. */
  review?(effect: Effect, view: View): string | undefined;
}

export interface RouteDefinition {
  name: string;
  aliases?: string[];
  about: string;
  /** The part of the instructions that explains its observations. */
  guide: string;
  syntax: TargetSyntax;
  actions: ActionDefinition[];
  /** What its snapshots must hold beyond the usual. */
  details?: Detail[];
  /** Which kinds of request it makes. */
  sends: { textOnly: boolean; images: boolean };
  /** Whether it shows nothing of the page but a screenshot, so that a wider scope adds nothing. */
  sendsNoPageText?: boolean;
  /** Whether the `triggers` option decides when it sends an image. */
  hasTriggers?: boolean;
  /** Where it departs from the defaults. */
  options?: Partial<RouteOptions>;
  create(): Route;
}

/** Resolves a target on any route. Words are sought on the page as it is now; the rest is up to the route. */
export async function resolveTarget(
  route: Route,
  target: Target,
  view: View,
  purpose: Purpose,
): Promise<Resolved> {
  if (target.kind !== 'words') return route.resolve(target, view, purpose);
  const [point, ...others] = await view.driver.pointsOnWords(target.words);
  if (!point)
    throw new ActionFailure(
      'Those words are not in view. Copy whole words from one line, or use find first.',
    );
  if (others.length === 0) return { point, isOnWords: true };
  throw new ActionFailure(
    `Those words are in view ${others.length + 1} times; give more of them, or name the target another way.`,
  );
}

/** Resolves a target on routes that name things by number. */
export function resolveNumber(
  target: Target,
  { snapshot: { controls } }: Pick<View, 'snapshot'>,
): ResolvedTarget {
  if (target.kind !== 'number') throw new ActionFailure('Name an element by its number, not by coordinates.');
  const control = controls.find(({ id }) => id === target.id);
  if (control) return { control, at: target.at };
  const shown = controls.length > 0 ? `the numbers run from 1 to ${controls.length}` : 'nothing is numbered';
  throw new ActionFailure(`There is no element ${target.id}: ${shown}.`);
}
