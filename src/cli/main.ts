#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { CodedError, EXIT, UsageError, isDiskFull, writeError } from '../base/errors.js';
import { packageVersion } from '../base/paths.js';
import { plain } from '../base/plain-text.js';
import { commands } from './commands.js';
import { refuseSwallowedFlags } from './flags/swallowed.js';

const flagsOf = (command: Command): string[] => command.options.flatMap((option) => option.long ?? []);

const program = new Command('routebench')
  .description('Compare the ways in which a web agent can read a page: success, tokens, cost and latency.')
  .version(packageVersion('routebench'))
  .showHelpAfterError(`Commands: ${commands.map((command) => command.name()).join(', ')}.`)
  .exitOverride();
for (const command of commands)
  program.addCommand(
    command
      .exitOverride()
      .showHelpAfterError(`Flags of ${command.name()}: ${flagsOf(command).join(' ') || 'none'}`),
  );

// A reader that has seen enough, such as `head`, is no reason to crash.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// Node's own exit code for a crash is 1, which here would read as a regression.
process.on('uncaughtException', (error) => {
  console.error(isDiskFull(error) ? plain(writeError('the output', error).message) : error);
  process.exit(EXIT.incomplete);
});

try {
  refuseSwallowedFlags(
    commands.flatMap(flagsOf).map((flag) => flag.slice(2)),
    process.env,
  );
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  else if (error instanceof CodedError) {
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.incomplete;
    console.error(plain(error.message));
  } else throw error;
}
