import type { Scope } from '../browser/snapshot-types.js';
import type { Convention } from '../models/providers/points.js';
import type { EscalationCause } from '../records/episode.js';
import { LOOP_DEFAULTS, type LoopSettings } from '../records/loop-settings.js';
import type { Effort } from '../records/request-choices.js';

/** What a variant of a route may change. Where a run has the same setting, the variant's outranks it. */
export interface RouteOptions extends LoopSettings {
  effort?: Effort;
  /** A conversation starts again rather than hold more images than this. */
  maxImages: number;
  /** A wider image is shrunk to this many pixels. */
  imageWidth: number;
  jpegQuality: number;
  scope?: Scope;
  /** How many past actions a prompt shows. */
  history: number;
  /** What makes hybrid send an image. */
  triggers: EscalationCause[];
  /** More instructions, after the route's guide. */
  prompt?: string;
  /** Outranks the model's own way of writing a point. */
  coordinates?: Convention;
}

export const DEFAULT_OPTIONS: RouteOptions = {
  ...LOOP_DEFAULTS,
  maxImages: 20,
  imageWidth: 1280,
  jpegQuality: 85,
  history: 8,
  triggers: ['look', 'no-change', 'repeat', 'failed-target', 'give-up'],
};

export function optionsOf({ options }: { options?: Partial<RouteOptions> }): RouteOptions {
  return { ...DEFAULT_OPTIONS, ...options };
}

/** A route with a run's or an agent's loop settings, wherever it has none of its own. */
export function withLoopSettings<Route extends { options?: Partial<RouteOptions> }>(
  route: Route,
  {
    actions = LOOP_DEFAULTS.actions,
    calls = LOOP_DEFAULTS.calls,
    memory = LOOP_DEFAULTS.memory,
  }: Partial<LoopSettings>,
): Route {
  return { ...route, options: { actions, calls, memory, ...route.options } };
}
