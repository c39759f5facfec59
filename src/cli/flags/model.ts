import type { Command } from 'commander';
import { countUpTo, parseList } from './page.js';

export interface ModelFlags {
  real?: boolean;
  model?: string[];
  textModel?: string;
  baseUrl?: string;
  timeout?: number;
  maxOutput?: number;
  budget?: string;
  prices?: string;
}

/** The flags of every command that calls a model. */
export function addModelFlags(command: Command): Command {
  return command
    .option('--real', 'use zhipu:glm-4v-plus, with ZHIPUAI_API_KEY')
    .option('--model <provider:name>', 'use this real model; on run it may repeat', parseList)
    .option('--text-model <provider:name>', 'give the steps with no image to this model')
    .option('--base-url <url>', "the provider's address, or any compatible server")
    .option('--timeout <seconds>', 'deadline of one model call (default: 120)', countUpTo(86_400))
    .option(
      '--max-output <tokens>',
      "limit on a reply (default: the model's own, 1024 for most)",
      countUpTo(1_000_000),
    )
    .option('--budget <amount>', 'spend at most this, such as 5USD, 20CNY or 500k tokens')
    .option('--prices <file>', 'your own prices, as JSON');
}
