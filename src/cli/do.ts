import { Command, InvalidArgumentError } from 'commander';
import { type Risk, RISKS } from '../extensions/library/types.js';
import type { LoopSettings } from '../records/loop-settings.js';
import { addLoopFlags } from './flags/loop.js';
import { addModelFlags, type ModelFlags } from './flags/model.js';
import { addPageFlags, countUpTo, parseList, type PageFlags } from './flags/page.js';

export interface DoFlags extends PageFlags, ModelFlags, LoopSettings {
  route: string;
  data?: string[];
  file?: string[];
  maxSteps?: number;
  cache?: string;
  allow?: Risk[];
  site?: string[];
  mask?: string[];
  json?: boolean;
}

const each = (text: string, earlier: string[] = []): string[] => [...earlier, text];

function risks(text: string, earlier?: string[]): string[] {
  const kinds = parseList(text, earlier);
  if (kinds.every((kind) => RISKS.includes(kind as Risk))) return kinds;
  throw new InvalidArgumentError(`Choose from ${RISKS.join(', ')}. Another site is allowed with --site.`);
}

function site(text: string, earlier?: string[]): string[] {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return each(new URL(text).origin, earlier);
  throw new InvalidArgumentError('Give an address such as https://example.com.');
}

export const doCommand: Command = new Command('do')
  .description('Play one goal on a page with a real model, showing each step')
  .argument('<url>', 'an http(s) address, or a local HTML file')
  .argument('<goal>', 'what to do, in quotes')
  .optionsGroup('What to do:')
  .option('--route <name>', 'the route', 'hybrid')
  .option(
    '--data <name[=value]>',
    'a value that the model never sees; a bare name is read from the environment or .env',
    each,
  )
  .option('--file <path>', 'a file that may be uploaded; may repeat', each)
  .option('--max-steps <n>', 'limit on actions (default: 20)', countUpTo(500))
  .option('--cache <file>', 'keep the actions here, and replay them next time')
  .option('--json', 'print the outcome, answer, tokens, cost and steps as JSON')
  .optionsGroup('Safety:')
  .option('--allow <kinds>', `do these without asking: ${RISKS.join(', ')}`, risks)
  .option('--site <origin>', 'another site that may be visited; may repeat', site)
  .option('--mask <selector>', 'a part of the page that no model may see; may repeat', each)
  .action(async (address: string, goal: string, flags: DoFlags) => {
    const { doGoal } = await import('./do/do-goal.js');
    process.exitCode = await doGoal(address, goal, flags);
  });

addPageFlags(addModelFlags(addLoopFlags(doCommand).optionsGroup('Model (default: zhipu:glm-4v-plus):')));
