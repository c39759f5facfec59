import { Command } from 'commander';
import type { GateOptions } from '../report/gate/gate.js';
import { addCompareFlags } from './flags/gate.js';

export const compareCommand: Command = addCompareFlags(new Command('compare'))
  .description('say whether a run is worse than an earlier one')
  .argument('<base>', 'the earlier run folder or baseline file')
  .argument('<new>', 'the later one')
  .option('--json', 'print the verdict as JSON')
  .action(async (base: string, next: string, flags: GateOptions & { json?: boolean }) => {
    const { compareFiles } = await import('../report/gate/gate.js');
    const { comparisonText } = await import('../report/gate/render.js');
    const comparison = compareFiles(base, next, flags);
    console.log(flags.json ? JSON.stringify(comparison, null, 2) : comparisonText(comparison));
    process.exitCode = comparison.exitCode;
  });
