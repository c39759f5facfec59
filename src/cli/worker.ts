import { Command } from 'commander';
import { addConfigFlag, countUpTo, list } from './flags/page.js';
import type { RunFlags } from './run.js';

/** What a worker brings itself. Nothing of this kind is taken from the queue. */
export type OwnFlags = Pick<
  RunFlags,
  | 'suite'
  | 'miniwobDir'
  | 'config'
  | 'agent'
  | 'auth'
  | 'real'
  | 'model'
  | 'baseUrl'
  | 'prices'
  | 'browser'
  | 'headed'
>;

export interface WorkerFlags extends OwnFlags {
  queue: string;
  workers: number;
  once?: boolean;
}

export const workerCommand: Command = new Command('worker')
  .description('Play episodes for `run --queue`')
  .requiredOption('--queue <redis-url>', 'the Redis that the run uses')
  .option('--workers <n>', 'episodes at a time', countUpTo(256), 4)
  .option('--once', 'exit when a run is over, and do not wait for the next')
  .optionsGroup('Models that a run may call with your keys (default: only the mock):')
  .option('--real', 'zhipu:glm-4v-plus, with ZHIPUAI_API_KEY')
  .option('--model <provider:name>', 'this model, as a main or text model; may repeat', list)
  .option('--base-url <url>', "the provider's address, or any compatible server")
  .option('--prices <file>', 'your own prices, as JSON')
  .optionsGroup("This machine's copy of what the run was given:")
  .option('--suite <name|file|dir>', 'builtin (the default), miniwob, or your own task files')
  .option('--miniwob-dir <dir>', "the folder of MiniWoB++'s pages (default: MINIWOB_DIR)")
  .option('--agent <command>', 'your own agent')
  .option('--auth <file>', 'a login that `login` saved')
  .option('--browser <path>', 'a Chromium-based browser to use')
  .option('--headed', 'show the browser')
  .action(async (flags: WorkerFlags) => {
    process.exitCode = await (await import('./worker/work.js')).work(flags);
  });

addConfigFlag(workerCommand);
