import type { BrowserContext, BrowserContextOptions, Page } from 'playwright';
import { type Play, play, type PlayEnd } from '../agent/loop.js';
import { renderSetUp } from '../agent/prompt.js';
import { type Model, ModelError } from '../models/model.js';
import type { FailReason } from '../records/episode.js';
import type { Trace } from '../records/trace.js';
import { withModelsAxisOrder } from '../routes/points/pointing-route.js';
import type { RouteDefinition } from '../routes/route.js';
import { fingerprintOf } from '../base/fingerprint.js';
import type { Scene } from '../tasks/task.js';
import type { BrowserSupervisor } from './browser-supervisor.js';

/** The name of the column that `--agent` adds. */
export const AGENT = 'agent';

/** A player at work on one episode. */
export interface PlayerInstance {
  /** Fresh browser storage. The runner opens the task's page in it, and closes it at the end. */
  newContext(options?: BrowserContextOptions): Promise<BrowserContext>;
  /** `files` are the paths of what may be uploaded. Our own loop reaches them through its runtime. */
  play(given: Omit<Play, 'route'> & Pick<Scene, 'files' | 'scoreNames'>): Promise<PlayEnd>;
  /** Only an external agent has the rest. This is the tab that it has in front. */
  front?: Page;
  /** The end of what it printed. */
  output?: string;
  /** How long it took before its first step. */
  leadMs?: number;
}

/** What plays episodes: our own loop on one route, or an external agent. Each is a column of the tables. */
export interface Player extends Pick<RouteDefinition, 'name' | 'sends'> {
  /** What it is told besides the goal. Every trace holds this. */
  instructions(model: Model): string;
  /** The tools that it is offered, if any. Every trace holds these too. */
  tools?(model: Model): Trace['tools'];
  /** Changes when its instructions or its command do. */
  fingerprint: string;
  /** Present when the player is our own loop. */
  route?: RouteDefinition;
  instantiate(browser: BrowserSupervisor): PlayerInstance;
}

/** A player broke down by its own fault, which fails the episode. */
export class PlayerFailure extends Error {
  constructor(
    readonly reason: FailReason,
    message: string,
  ) {
    super(message);
  }
}

/** A player cannot start at all. Every one of its episodes would end the same way, so this stops the run. */
export class CannotPlay extends ModelError {
  constructor(message: string) {
    super('fatal', message);
  }
}

export function routePlayer(route: RouteDefinition): Player {
  const { instructions, tools } = renderSetUp(route);
  return {
    name: route.name,
    sends: route.sends,
    instructions: (model) => renderSetUp(withModelsAxisOrder(route, model)).instructions,
    tools: (model) => renderSetUp(withModelsAxisOrder(route, model)).tools,
    fingerprint: fingerprintOf([], tools ? JSON.stringify([instructions, tools]) : instructions),
    route,
    instantiate: (browser) => ({
      newContext: (options) => browser.newContext(options),
      play: (given) => play({ ...given, route }),
    }),
  };
}
