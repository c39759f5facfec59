import { addExtraFlags, type ExtraFlags } from './flags/model.js';
import { Command } from 'commander';
import type { WorkerOptions } from '../extensions/distributed/worker-plan.js';
import { addConfigFlag, countUpTo, parseList } from './flags/page.js';
import { addSuiteLocationFlags } from './flags/suite.js';
import { interruption } from './interrupt.js';
import { loadAgent } from './run.js';

export const workerCommand: Command = new Command('worker')
  .description('Play episodes for `run --queue`')
  .requiredOption('--queue <redis-url>', 'the Redis that the run uses')
  .option('--workers <n>', 'episodes at a time', countUpTo(256), 4)
  .option('--once', 'exit when a run is over, and do not wait for the next')
  .optionsGroup('Models that a run may call with your keys (default: only the mock):')
  .option('--real', 'zhipu:glm-4v-plus, with ZHIPUAI_API_KEY')
  .option('--model <provider:name>', 'this model, as a main or text model; may repeat', parseList)
  .option('--base-url <url>', "the provider's address, or any compatible server")
  .option('--prices <file>', 'your own prices, as JSON')
  .optionsGroup("This machine's copy of what the run was given:");

addSuiteLocationFlags(addExtraFlags(workerCommand))
  .option('--agent <command>', 'your own agent')
  .option('--auth <file>', 'a login that `login` saved')
  .option('--browser <path>', 'a Chromium-based browser to use')
  .option('--headed', 'show the browser')
  .action(async (flags: Omit<WorkerOptions, 'agent'> & ExtraFlags & { agent?: string }) => {
    const { runWorker } = await import('../extensions/distributed/worker.js');
    const { say } = await import('./run/progress.js');
    const options = {
      ...flags,
      params: flags.param,
      headers: flags.header,
      agent: await loadAgent(flags.agent),
    };
    process.exitCode = await runWorker(options, interruption(), say);
  });

addConfigFlag(workerCommand);
