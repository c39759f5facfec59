import { Command } from 'commander';
import { plain } from '../report/plain.js';
import { addGateFlags, type GateFlags, prepareGate } from './gate-flags.js';

export interface MergeFlags extends GateFlags {
  out: string;
  json?: boolean;
}

/** Returns the exit code. */
export async function merge(paths: string[], flags: MergeFlags): Promise<number> {
  const [{ readShards }, { mergeShards }, { count }, { endRun }] = await Promise.all([
    import('../runner/shards/find.js'),
    import('../runner/shards/merge.js'),
    import('../report/format.js'),
    import('./run/ending.js'),
  ]);
  const shards = readShards(paths);
  const gate = await prepareGate(flags, shards[0].info.kind);
  const merged = await mergeShards(shards, flags.out);
  const { episodes, info } = merged.run;
  console.error(`Merged ${count(shards.length, 'shard')}: ${count(episodes.length, 'episode')}.`);
  const browsers = info.versions.browser;
  if (browsers?.includes(',')) console.error(plain(`They were played in different browsers: ${browsers}.`));
  const forgotten = { '--baseline': flags.baseline, '--save-baseline': flags.saveBaseline };
  return endRun({ ...merged, folder: flags.out, gate, json: flags.json, forgotten });
}

export const mergeCommand: Command = new Command('merge')
  .description('Join the shards of a run into one run folder')
  .argument('<dirs...>', "the shards' folders, or a folder that holds them")
  .requiredOption('--out <dir>', 'the new run folder')
  .option('--json', 'print the figures as JSON')
  .action(async (folders: string[], flags: MergeFlags) => {
    process.exitCode = await merge(folders, flags);
  });

addGateFlags(mergeCommand.optionsGroup('Regression gate:'));
