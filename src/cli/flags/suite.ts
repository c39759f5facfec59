import type { Command } from 'commander';
import { list } from './page.js';

/** Commas separate globs, except between braces. */
function globs(text: string, earlier: string[] = []): string[] {
  return text.includes('{') ? [...earlier, text] : list(text, earlier);
}

export function addSuiteFlags(command: Command): Command {
  return command
    .optionsGroup('Tasks:')
    .option('--suite <name|file|dir>', 'builtin (the default), miniwob, or your own task files')
    .option('--miniwob-dir <dir>', "the folder of MiniWoB++'s pages (default: MINIWOB_DIR)")
    .option('--task <globs>', 'only tasks whose id or category matches', globs);
}
