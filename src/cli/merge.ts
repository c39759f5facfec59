import { Command } from 'commander';
import { plain } from '../base/plain-text.js';
import { addGateFlags, type GateFlags, prepareGate } from './flags/gate.js';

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
  const unstored = { '--baseline': flags.baseline, '--save-baseline': flags.saveBaseline };
  const flagsToRepeat = Object.entries(unstored).flatMap(([flag, value]) =>
    value === undefined ? [] : flag,
  );
  const merged = await mergeShards(shards, flags.out, flagsToRepeat);
  const { episodes, info } = merged.run;
  console.error(`Merged ${count(shards.length, 'shard')}: ${count(episodes.length, 'episode')}.`);
  const browsers = info.versions.browser;
  if (browsers?.includes(',')) console.error(plain(`They were played in different browsers: ${browsers}.`));
  return endRun({ ...merged, folder: flags.out, gate, json: flags.json });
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
