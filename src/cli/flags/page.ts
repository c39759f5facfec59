import { type Command, InvalidArgumentError, Option } from 'commander';
import { RUN_DEFAULTS } from '../../runner/options.js';
import type { Scope } from '../../browser/snapshot-types.js';
import type { Size } from '../../base/geometry.js';

export interface PageFlags {
  scope: Scope;
  viewport: Size;
  device?: string;
  locale: string;
  auth?: string;
  browser?: string;
  headed?: boolean;
  config?: string;
}

/** A parser for a whole number from 1 to `most`. */
export function countUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

/** A parser for a comma-separated flag that may also repeat. PowerShell turns the commas into spaces. */
export function parseList(text: string, earlier: string[] = []): string[] {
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

/** Puts a device's exact name in place of what was typed, and its size in place of the default. */
async function applyDevice(command: Command): Promise<void> {
  const given = command.opts<PageFlags>().device;
  if (given === undefined) return;
  const { name, viewport } = (await import('../../browser/launch/devices.js')).findDevice(given);
  command.setOptionValueWithSource('device', name, 'cli');
  if (command.getOptionValueSource('viewport') !== 'cli')
    command.setOptionValueWithSource('viewport', viewport, 'implied');
}

export function addConfigFlag(command: Command): Command {
  return command.option('--config <file>', 'your own routes (default: routebench.config.ts, if it is here)');
}

/** The flags of every command that shows a page through a route. */
export function addPageFlags(command: Command): Command {
  addConfigFlag(command.optionsGroup('Your own routes:'))
    .optionsGroup('Browser:')
    .addOption(
      new Option('--scope <scope>', 'how much of a page its text covers')
        .choices(['viewport', 'page'])
        .default(RUN_DEFAULTS.scope),
    );
  return addBrowserFlags(command);
}

export function addBrowserFlags(command: Command): Command {
  return command
    .optionsGroup('Browser:')
    .addOption(
      new Option('--viewport <WxH>', "window size; outranks a device's own")
        .argParser(parseViewport)
        .default(RUN_DEFAULTS.viewport, Object.values(RUN_DEFAULTS.viewport).join('x')),
    )
    .option('--device <name>', 'emulate a device, such as "Pixel 7"; see `list devices`')
    .option('--locale <tag>', "the browser's language", parseLocale, RUN_DEFAULTS.locale)
    .option('--auth <file>', 'start signed in, from a file that `login` saved')
    .option('--browser <path>', 'a Chromium-based browser to use')
    .option('--headed', 'show the browser')
    .hook('preAction', applyDevice);
}
