import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../../base/errors.js';
import { parseJson } from '../../base/values.js';
import { type Api, APIS, type Effort, EFFORTS } from '../../records/request-choices.js';
import { countUpTo, parseList } from './page.js';

export interface ExtraFlags {
  param?: Record<string, unknown>;
  header?: Record<string, string>;
}

export interface ModelFlags extends ExtraFlags {
  real?: boolean;
  model?: string[];
  textModel?: string;
  baseUrl?: string;
  api?: Api;
  effort?: Effort;
  timeout?: number;
  maxOutput?: number;
  budget?: string;
  prices?: string;
}

/** A value is JSON if it reads as JSON, and else text. */
function addParam(text: string, earlier: ExtraFlags['param']): ExtraFlags['param'] {
  const [, key, written] = /^([^=]+)=(.+)$/s.exec(text)?.map((part) => part.trim()) ?? [];
  if (!key || !written) throw new InvalidArgumentError('Give KEY=VALUE, such as top_p=0.9.');
  const value = parseJson(written);
  if (value === undefined && /^(["'“‘[{]|(True|False|None)$)/.test(written))
    throw new InvalidArgumentError(
      `The value is not valid JSON; check that the shell keeps its quotes, as in 'stop=["END"]'.`,
    );
  return { ...earlier, [key]: value === undefined ? written : value };
}

/** Takes curl's `NAME: VALUE` too. */
function addHeader(text: string, earlier: ExtraFlags['header']): ExtraFlags['header'] {
  const [, name, value] = /^\s*([\w.-]+)\s*[=:](.*)$/s.exec(text) ?? [];
  // Commander would quote the argument in its own kind of error, and it may be a secret.
  if (!name || value === undefined) throw new UsageError('Give --header as NAME=VALUE.');
  return { ...earlier, [name]: value };
}

/** What is added to every request. */
export function addExtraFlags(command: Command): Command {
  return command
    .option('--param <key=value>', "an extra field of each request's body; may repeat", addParam)
    .option('--header <name=value>', 'an extra header, whose value may be ${NAME}; may repeat', addHeader);
}

/** The flags of every command that calls a model. */
export function addModelFlags(command: Command): Command {
  command
    .option('--real', 'use zhipu:glm-4v-plus, with ZHIPUAI_API_KEY')
    .option('--model <provider:name>', 'use this real model; on run it may repeat', parseList)
    .option('--text-model <provider:name>', 'give the steps with no image to this model')
    .option('--base-url <url>', "the provider's address, or any compatible server")
    .addOption(
      new Option(
        '--api <protocol>',
        "the wire protocol (default: OpenAI's and Anthropic's own there, else chat)",
      ).choices(APIS),
    )
    .addOption(
      new Option('--effort <level>', "reasoning effort (default: the model's own)").choices(EFFORTS),
    );
  return addExtraFlags(command)
    .option('--timeout <seconds>', 'deadline of one model call (default: 120)', countUpTo(86_400))
    .option(
      '--max-output <tokens>',
      'limit on a reply (default: 8192, raised if a reply needs more)',
      countUpTo(1_000_000),
    )
    .option('--budget <amount>', 'spend at most this, such as 5USD, 20CNY or 500k tokens')
    .option('--prices <file>', 'your own prices, as JSON');
}
