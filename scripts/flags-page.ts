// The reference page of flags, made from the same definitions as `--help`. `npm run docs:flags` writes it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, Help, type Option } from 'commander';
import { packageRoot } from '../src/base/paths.js';
import { commands } from '../src/cli/commands.js';

export const FLAGS_PAGE: string = join(packageRoot, 'docs', 'reference', 'flags.md');

const help = new Help();

/** Help text as Markdown. A flag's name becomes code, and nothing else in it counts as markup. */
function markdown(text: string): string {
  const parts = text.split(/(`[^`]*`|--[a-z][a-z-]*)/);
  const render = (part: string, index: number): string =>
    index % 2 === 0 ? part.replace(/[<*]/g, '\\$&') : `\`${part.replaceAll('`', '')}\``;
  return parts.map(render).join('');
}

function table(heading: string, rows: [term: string, meaning: string][]): string {
  const row = (...cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const body = rows.map(([term, meaning]) => row(`\`${term}\``, markdown(meaning)));
  return [row(heading, 'Meaning'), row('---', '---'), ...body].join('\n');
}

function flagTables({ options }: Command): string[] {
  const groupOf = (option: Option): string | undefined => option.helpGroupHeading?.replace(/:$/, '');
  const describe = (option: Option): string =>
    `${help.optionDescription(option)}${option.mandatory ? ' (required)' : ''}`;
  return [...new Set(options.map(groupOf))].flatMap((group) => {
    const members = options.filter((option) => groupOf(option) === group);
    const flags = table(
      'Flag',
      members.map((option) => [option.flags, describe(option)]),
    );
    return group === undefined ? [flags] : [`### ${group}`, flags];
  });
}

function section(command: Command): string[] {
  const given = command.registeredArguments;
  return [
    `## ${command.name()}`,
    `${markdown(command.description().replace(/^./, (first) => first.toUpperCase()))}.`,
    `\`\`\`sh\nroutebench ${command.name()} ${command.usage()}\n\`\`\``,
    ...(given.length > 0
      ? [
          table(
            'Argument',
            given.map((each) => [each.name(), help.argumentDescription(each)]),
          ),
        ]
      : []),
    ...flagTables(command),
  ];
}

export function renderFlagsPage(): string {
  const blocks = [
    '<!-- Generated from src/cli by `npm run docs:flags`. Do not edit. -->',
    '# Flags',
    'Every command and flag, as `routebench COMMAND --help` shows them.',
    commands.map((command) => `[${command.name()}](#${command.name()})`).join(' · '),
    ...commands.flatMap(section),
  ];
  return `${blocks.join('\n\n')}\n`;
}

if (process.argv.includes('--write')) writeFileSync(FLAGS_PAGE, renderFlagsPage());
