import { Command } from 'commander';
import type { SuiteOptions } from '../runner/suites.js';
import { addPageFlags, type PageFlags } from './flags/page.js';
import { addSuiteFlags } from './flags/suite.js';

export interface ObserveFlags extends PageFlags, SuiteOptions {
  route: string;
  image?: string;
  json?: boolean;
}

export const observeCommand: Command = addPageFlags(
  addSuiteFlags(
    new Command('observe')
      .description('Show what a route would send for a page')
      .argument(
        '[url]',
        "an http(s) address or a local HTML file; with a task, a path (default: the task's first page)",
      )
      .option('--route <name>', 'the route', 'text')
      .option('--image <file>', "save the route's image (or else a marked one), as .jpg, .png or .webp")
      .option('--json', 'print the text, tokens, time and elements as JSON')
      .action(async (address: string | undefined, flags: ObserveFlags) => {
        const { showObservation } = await import('./observe/show.js');
        await showObservation(address, flags);
      }),
  ),
);
