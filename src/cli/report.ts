import { Command } from 'commander';
import { plain } from '../base/plain-text.js';
import { addGateFlags, type GateFlags, prepareGate } from './flags/gate.js';

export const reportCommand: Command = addGateFlags(new Command('report'))
  .description("rebuild a run's tables and HTML report from its records")
  .argument('<dir>', 'the run folder')
  .option('--json', 'print the figures as JSON')
  .action(async (folder: string, flags: GateFlags & { json?: boolean }) => {
    const gate = await prepareGate(flags);
    const { writeReports } = await import('../report/write.js');
    const { renderTerminal } = await import('../report/formats/terminal.js');
    const { describeUnfinished } = await import('../report/analysis/unfinished.js');
    const { run, analysis } = await writeReports(folder);
    const { text, data, exitCode } = await gate(run);
    if (flags.json) console.log(JSON.stringify({ ...analysis, gate: data }, null, 2));
    else console.log(`${renderTerminal(analysis)}\n\n${text}`.trimEnd());
    console.error(`Rebuilt the tables and report.html in ${folder}.`);
    // Unlike the wrapped warning above, this line can be copied.
    if (analysis.unfinished) console.error(plain(describeUnfinished(analysis.unfinished)));
    process.exitCode = exitCode;
  });
