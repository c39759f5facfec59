import { Command, InvalidArgumentError, Option } from 'commander';
import { RUN_DEFAULTS, type RunOptions } from '../runner/options.js';
import { addGateFlags, type GateFlags } from './flags/gate.js';
import { addLoopFlags } from './flags/loop.js';
import { addModelFlags, type ExtraFlags } from './flags/model.js';
import { addPageFlags, countUpTo, parseList } from './flags/page.js';
import { addSuiteFlags } from './flags/suite.js';

export interface RunFlags extends Omit<RunOptions, 'agent'>, ExtraFlags, GateFlags {
  agent?: string;
  queue?: string;
  workerTimeout: number;
  json?: boolean;
}

/** What the runner needs for `--agent COMMAND`. */
export async function loadAgent(command?: string): Promise<RunOptions['agent']> {
  if (command === undefined) return undefined;
  const { agentPlayer } = await import('../extensions/external-agent/player.js');
  return (limits) => agentPlayer(command, limits);
}

function points(text: string): number {
  if (/^\d+(\.\d+)?%?$/.test(text) && parseFloat(text) >= 1 && parseFloat(text) <= 100)
    return parseFloat(text) / 100;
  throw new InvalidArgumentError('Give percentage points from 1 to 100, such as 10.');
}

const MOST_SHARDS = 10_000;

function shard(text: string): RunFlags['shard'] {
  const [index = 0, count = 0] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InvalidArgumentError(`Give I/N, such as 2/4, with I from 1 to N and N at most ${MOST_SHARDS}.`);
}

/** A bare number could be meant for either unit, and is refused. */
function callsAMinute(text: string): number {
  const [, calls, unit = ''] =
    /^(\d*\.?\d+)\s*(?:\/\s*(s|sec|second|m|min|minute)|rpm)$/i.exec(text.trim()) ?? [];
  const rate = Number(calls) * (/^s/i.test(unit) ? 60 : 1);
  if (rate >= 1) return rate;
  throw new InvalidArgumentError(
    'Give calls a minute or a second, such as 60/min or 5/s, and at least 1/min.',
  );
}

export const runCommand: Command = new Command('run')
  .description('Play the tasks through each route, and compare the routes')
  .optionsGroup('What to play:')
  .option(
    '--route <names>',
    'comma-separated routes, or the groups extended and own (default: all, which is text, vision and hybrid)',
    parseList,
  )
  .option('--agent <command>', 'your own agent, as one more column; alone with --route agent')
  .option('--agent-timeout <seconds>', "the agent's time for one episode", countUpTo(86_400))
  .option(
    '--sample <n>',
    'only this many tasks: always the same ones, spread over the categories',
    countUpTo(1_000_000),
  )
  .option('--until-decided', 'drop routes that cannot be the choice, and stop once the verdict is settled')
  .option('--seeds <n>', 'variants of each task', countUpTo(1000), RUN_DEFAULTS.seeds)
  .option('--repeats <n>', 'plays of each variant', countUpTo(100), RUN_DEFAULTS.repeats)
  .option('--max-steps <n>', "limit on an episode's actions (default: each task's own)", countUpTo(500))
  .option('--workers <n>', 'episodes at a time', countUpTo(256), RUN_DEFAULTS.workers);

addModelFlags(addLoopFlags(runCommand).optionsGroup('Model (default: the keyless mock):'))
  .option('--rate-limit <rate>', 'call each model at most this often, such as 60/min or 5/s', callsAMinute)
  .option('--dry-run', 'show the plan and its estimated cost, and stop')
  .addOption(
    new Option('--replay <dir>', "answer from a real run's recorded replies, with no key").conflicts([
      'real',
      'textModel',
      'baseUrl',
      'api',
      'effort',
      'param',
      'header',
      'maxOutput',
      'budget',
      'rateLimit',
      'prices',
    ]),
  )
  .addOption(
    new Option(
      '--match <what>',
      'what a replay needs unchanged: whole requests, or only the targets of actions',
    ).choices(['requests', 'targets']),
  )
  .optionsGroup('Many machines:')
  .option('--shard <i/n>', 'play one part of the run, for merge to join', shard)
  .option('--own-back-end', 'each shard has its own copy of any backend that tasks share')
  .option('--queue <redis-url>', 'have `routebench worker` processes play the episodes')
  .option('--worker-timeout <seconds>', 'give the episodes of a silent worker to others', countUpTo(3600), 30)
  .optionsGroup('Output:')
  .option('--out <dir>', 'the run folder (default: a new one in results/runs)')
  .option('--resume <dir>', 'finish an interrupted run, and retry its errors')
  .option('--volume <episodes>', 'quote the cost of this many episodes', countUpTo(1e12), RUN_DEFAULTS.volume)
  .addOption(
    new Option('--margin <points>', 'success that you would give up for a cheaper route')
      .argParser(points)
      .default(RUN_DEFAULTS.margin, String(RUN_DEFAULTS.margin * 100)),
  )
  .option('--json', 'print the figures as JSON')
  .action(async (flags: RunFlags, command: Command) => {
    const typed = Object.entries(flags).filter(([name]) => command.getOptionValueSource(name) === 'cli');
    const { run } = await import('./run/run.js');
    process.exitCode = await run(flags, Object.fromEntries(typed));
  });

addGateFlags(addPageFlags(addSuiteFlags(runCommand)).optionsGroup('Regression gate:'));
