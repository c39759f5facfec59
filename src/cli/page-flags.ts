import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Scope } from '../browser/snapshot-types.js';
import type { Size } from '../geometry.js';

export interface PageFlags {
  scope: Scope;
  viewport: Size;
  locale: string;
  auth?: string;
  browser?: string;
  headed?: boolean;
}

/** A parser for a whole number from 1 to `most`. */
export function countUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

/** A parser for a comma-separated flag that may also repeat. PowerShell turns the commas into spaces. */
export function list(text: string, earlier: string[] = []): string[] {
  const items = text.split(/[,，\s]+/).filter(Boolean);
  if (items.length === 0) throw new InvalidArgumentError('Give at least one name.');
  return [...earlier, ...items];
}

function parseViewport(text: string): Size {
  const [width = 0, height = 0] = /^(\d+)[x×](\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
  if ([width, height].every((side) => side >= 100 && side <= 4096)) return { width, height };
  throw new InvalidArgumentError('Give WIDTHxHEIGHT, each from 100 to 4096, such as 1280x800.');
}

function parseLocale(text: string): string {
  try {
    return new Intl.Locale(text.replace('_', '-')).toString();
  } catch {
    throw new InvalidArgumentError('Give a language tag, such as en-US or zh-CN.');
  }
}

/** The flags of every command that opens a page. */
export function addPageFlags(command: Command): Command {
  return command
    .optionsGroup('Browser:')
    .addOption(
      new Option('--scope <scope>', 'how much of a page its text covers')
        .choices(['viewport', 'page'])
        .default('viewport'),
    )
    .addOption(
      new Option('--viewport <WxH>', 'window size')
        .argParser(parseViewport)
        .default({ width: 1280, height: 800 }, '1280x800'),
    )
    .option('--locale <tag>', "the browser's language", parseLocale, 'en-US')
    .option('--auth <file>', 'start signed in, from a file that `login` saved')
    .option('--browser <path>', 'a Chromium-based browser to use')
    .option('--headed', 'show the browser');
}
