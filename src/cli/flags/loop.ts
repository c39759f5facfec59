import { type Command, Option } from 'commander';
import { CALLS, LOOP_DEFAULTS, MAX_ACTIONS, MEMORIES } from '../../records/loop-settings.js';
import { countUpTo } from './page.js';

/** The flags of every command that runs the agent loop. */
export function addLoopFlags(command: Command): Command {
  return command
    .optionsGroup('The loop:')
    .option('--actions <n>', 'the most actions in one reply', countUpTo(MAX_ACTIONS), LOOP_DEFAULTS.actions)
    .addOption(
      new Option('--calls <form>', "actions as lines of text, or as the provider's tool calls")
        .choices(CALLS)
        .default(LOOP_DEFAULTS.calls),
    )
    .addOption(
      new Option('--memory <kind>', 'a note and a short history, or all the earlier messages')
        .choices(MEMORIES)
        .default(LOOP_DEFAULTS.memory),
    );
}
