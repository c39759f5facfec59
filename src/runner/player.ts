import type { BrowserContext, BrowserContextOptions } from 'playwright';
import { type Play, play, type PlayEnd } from '../agent/loop.js';
import { renderInstructions } from '../agent/prompt.js';
import type { RouteDefinition } from '../routes/route.js';
import type { BrowserKeeper } from './browser-keeper.js';

/** A player's place in one episode. */
export interface Seat {
  /** Fresh browser storage. The runner opens the task's page in it, and closes it at the end. */
  newContext(options?: BrowserContextOptions): Promise<BrowserContext>;
  play(given: Omit<Play, 'route'>): Promise<PlayEnd>;
}

/** Whoever is given a page and a goal: a column of the tables. */
export interface Player extends Pick<RouteDefinition, 'name' | 'sends'> {
  /** What it is told besides the goal. A run keeps a fingerprint of this. */
  instructions: string;
  /** Present when the player is our own loop. */
  route?: RouteDefinition;
  seat(browser: BrowserKeeper): Seat;
}

export function routePlayer(route: RouteDefinition): Player {
  return {
    name: route.name,
    sends: route.sends,
    instructions: renderInstructions(route),
    route,
    seat: (browser) => ({
      newContext: (options) => browser.newContext(options),
      play: (given) => play({ ...given, route }),
    }),
  };
}
