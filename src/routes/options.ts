import type { Scope } from '../browser/snapshot-types.js';
import type { Convention } from '../models/providers/points.js';
import type { EscalationCause } from '../records/episode.js';

/** What a variant of a route may change. */
export interface RouteOptions {
  /** A wider image is shrunk to this many pixels. */
  imageWidth: number;
  jpegQuality: number;
  /** Outranks the run's scope. */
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
  imageWidth: 1280,
  jpegQuality: 85,
  history: 8,
  triggers: ['look', 'no-change', 'repeat', 'failed-target', 'give-up'],
};

export function optionsOf({ options }: { options?: Partial<RouteOptions> }): RouteOptions {
  return { ...DEFAULT_OPTIONS, ...options };
}
