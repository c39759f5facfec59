// What a run can be asked for. Most options are the flags of `routebench run`, which docs/reference/flags.md describes.
// This file imports only types and constants, so that the command line can show the defaults without loading the runner.
import type { LaunchOptions } from '../browser/launch/launch.js';
import { LOOP_DEFAULTS } from '../records/loop-settings.js';
import type { Settings } from '../records/run.js';
import type { Player } from './player.js';
import type { SuiteOptions } from './suites.js';

export interface RunOptions
  extends
    SuiteOptions,
    Pick<LaunchOptions, 'browser' | 'headed'>,
    Partial<Omit<Settings, 'routes' | 'models'>> {
  route?: string[];
  /** How many of the tasks to play. A resumed sample may be given a larger number. */
  sample?: number;
  /** Drops a route once it cannot be the choice, and stops when the verdict is settled. */
  untilDecided?: boolean;
  /** The file of the user's own routes. */
  config?: string;
  /** Makes the player of the `agent` column. A run's files never hold the agent's command, so a resumed run needs this again. */
  agent?: (limits: { timeoutMs?: number }) => Player;
  /** In seconds. */
  agentTimeout?: number;

  /** With neither `model` nor `real`, the mock plays. */
  model?: string[];
  real?: boolean;
  baseUrl?: string;
  /** A run's files hold only their names, so a resumed run needs these again. */
  headers?: Record<string, string>;
  /** In seconds. */
  timeout?: number;
  budget?: string;
  prices?: string;
  /** Calls a minute. */
  rateLimit?: number;
  /** The folder of a real run whose recorded replies stand in for the model. */
  replay?: string;
  /** What a replay must find unchanged: whole requests, which is the default, or only each action's targets. */
  match?: 'requests' | 'targets';

  workers?: number;
  shard?: { index: number; count: number };
  ownBackEnd?: boolean;

  out?: string;
  resume?: string;
  /** Plans and estimates, but calls no model and writes nothing. */
  dryRun?: boolean;
  volume?: number;
  /** From 0 to 1. */
  margin?: number;
}

export const RUN_DEFAULTS = {
  ...LOOP_DEFAULTS,
  route: ['all'],
  seeds: 1,
  repeats: 1,
  workers: 4,
  scope: 'viewport',
  viewport: { width: 1280, height: 800 },
  locale: 'en-US',
  volume: 10_000,
  margin: 0.1,
} satisfies RunOptions;
