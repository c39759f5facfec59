import { Command } from 'commander';
import { addGateFlags, type GateFlags } from './gate-flags.js';

export interface MergeFlags extends GateFlags {
  out: string;
  json?: boolean;
}

export const mergeCommand: Command = new Command('merge')
  .description('Join the shards of a run into one run folder')
  .argument('<dirs...>', "the shards' folders, or a folder that holds them")
  .requiredOption('--out <dir>', 'the new run folder')
  .option('--json', 'print the figures as JSON')
  .action(async (folders: string[], flags: MergeFlags) => {
    process.exitCode = await (await import('./merge/merge.js')).merge(folders, flags);
  });

addGateFlags(mergeCommand.optionsGroup('Regression gate:'));
