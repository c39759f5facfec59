import { Command, InvalidArgumentError, Option } from 'commander';
import { addGateFlags, type GateFlags } from './gate-flags.js';
import { addPageFlags, countUpTo, list, type PageFlags } from './page-flags.js';
import { addSuiteFlags, type SuiteFlags } from './suite-flags.js';

export interface RunFlags extends SuiteFlags, PageFlags, GateFlags {
  route?: string[];
  agent?: string;
  agentTimeout?: number;
  seeds: number;
  repeats: number;
  maxSteps?: number;
  workers: number;
  real?: boolean;
  model?: string[];
  textModel?: string;
  baseUrl?: string;
  timeout?: number;
  maxOutput?: number;
  budget?: string;
  prices?: string;
  dryRun?: boolean;
  replay?: string;
  resume?: string;
  out?: string;
  volume: number;
  margin: number;
  json?: boolean;
}

function points(text: string): number {
  if (/^\d+(\.\d+)?%?$/.test(text) && parseFloat(text) >= 1 && parseFloat(text) <= 100)
    return parseFloat(text) / 100;
  throw new InvalidArgumentError('Give percentage points from 1 to 100, such as 10.');
}

export const runCommand: Command = new Command('run')
  .description('Play the tasks through each route, and compare the routes')
  .optionsGroup('What to play:')
  .option('--route <names>', 'comma-separated routes (default: all, which is text, vision and hybrid)', list)
  .option('--agent <command>', 'your own agent, as one more column; alone with --route agent')
  .option('--agent-timeout <seconds>', "the agent's time for one episode", countUpTo(86_400))
  .option('--seeds <n>', 'variants of each task', countUpTo(1000), 1)
  .option('--repeats <n>', 'plays of each variant', countUpTo(100), 1)
  .option('--max-steps <n>', "step limit (default: each task's own)", countUpTo(500))
  .option('--workers <n>', 'episodes at a time', countUpTo(256), 4)
  .optionsGroup('Model (default: the keyless mock):')
  .option('--real', 'use zhipu:glm-4v-plus, with ZHIPUAI_API_KEY')
  .option('--model <provider:name>', 'use this real model; may repeat', list)
  .option('--text-model <provider:name>', 'give the steps with no image to this model')
  .option('--base-url <url>', "the provider's address, or any compatible server")
  .option('--timeout <seconds>', 'deadline of one model call (default: 120)', countUpTo(86_400))
  .option(
    '--max-output <tokens>',
    "limit on a reply (default: the model's own, 1024 for most)",
    countUpTo(1_000_000),
  )
  .option('--budget <amount>', 'spend at most this, such as 5USD, 20CNY or 500k tokens')
  .option('--prices <file>', 'your own prices, as JSON')
  .option('--dry-run', 'show the plan and its estimated cost, and stop')
  .addOption(
    new Option('--replay <dir>', "answer from a real run's recorded replies, with no key").conflicts([
      'real',
      'textModel',
      'baseUrl',
      'maxOutput',
      'budget',
      'prices',
    ]),
  )
  .optionsGroup('Output:')
  .option('--out <dir>', 'the run folder (default: a new one in results/runs)')
  .option('--resume <dir>', 'finish an interrupted run, and retry its errors')
  .option('--volume <episodes>', 'quote the cost of this many episodes', countUpTo(1e12), 10_000)
  .addOption(
    new Option('--margin <points>', 'success that you would give up for a cheaper route')
      .argParser(points)
      .default(0.1, '10'),
  )
  .option('--json', 'print the figures as JSON')
  .action(async (flags: RunFlags, command: Command) => {
    const typed = Object.entries(flags).filter(([name]) => command.getOptionValueSource(name) === 'cli');
    const { run } = await import('./run/run.js');
    process.exitCode = await run(flags, Object.fromEntries(typed));
  });

addGateFlags(addPageFlags(addSuiteFlags(runCommand)).optionsGroup('Regression gate:'));
