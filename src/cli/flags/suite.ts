import type { Command } from 'commander';
import { COPY_OPTIONS, SUITE_NAMES } from '../../runner/suites.js';
import { parseList } from './page.js';

/** Commas separate globs, except between braces. */
function globs(text: string, earlier: string[] = []): string[] {
  return text.includes('{') ? [...earlier, text] : parseList(text, earlier);
}

export function addSuiteLocationFlags(command: Command): Command {
  const [builtin, ...others] = SUITE_NAMES;
  command.option(
    '--suite <name|file|dir>',
    `${builtin} (the default), ${others.join(', ')}, or your own task files`,
  );
  for (const { flag, variable, title } of Object.values(COPY_OPTIONS))
    command.option(`${flag} <dir>`, `your copy of ${title} (default: ${variable}, or else it is fetched)`);
  return command;
}

export function addSuiteFlags(command: Command): Command {
  return addSuiteLocationFlags(command.optionsGroup('Tasks:')).option(
    '--task <globs>',
    'only tasks whose id or category matches',
    globs,
  );
}
