import { parseJson } from '../base/values.js';
import { purposeOfField, type ActionDefinition } from './action.js';
import type { Action } from './index.js';
import { ArgumentReader } from './arguments.js';
import { ArgumentError, plainName } from './parse/argument-list.js';
import { byNumber, type TargetSyntax } from './target-syntax.js';
import { normaliseDialect } from './parse/dialects.js';
import { type CallCandidate, RANK, ReplyScanner } from './parse/scan.js';
import { unwrap } from './parse/unwrap.js';
import type { z } from 'zod';
import { COPIED_ADVICE } from './history.js';

export interface ParseOptions {
  actions: ActionDefinition[];
  syntax?: TargetSyntax;
  /** Whether the reply stopped at the token limit. */
  cutOff: boolean;
}

export interface ParsedReply {
  /** The `Note:` line, without its label. */
  note?: string;
  action?: Action;
  /** The action in the action language, such as `type(3, "tea")`. */
  actionText?: string;
  /** When there is no action: one sentence that helps the model. */
  problem?: string;
  /** Whether the action was read from broken or foreign syntax whose meaning was certain. */
  repaired: boolean;
}

type ParsedCandidate = CallCandidate &
  ({ action: Action; actionText: string } | { action?: undefined; actionText?: undefined; problem: string });

const MAX_REPLY_LENGTH = 1_000_000;
const MAX_CANDIDATES = 200;

const exampleOf = ({ call, one }: TargetSyntax): string => call('click', { selector: one });

const refuse = (problem: string, note?: string): ParsedReply => ({ note, problem, repaired: false });

/** Finds the one action that a reply means, or says what is wrong with it. docs/reference/actions.md#replies has the rules. */
export function parseReply(reply: string, { actions, syntax = byNumber, cutOff }: ParseOptions): ParsedReply {
  const form = syntax.json ? 'reply with one object such as' : 'end with one line such as Action:';
  const format = `${form} ${exampleOf(syntax)}, where ${syntax.reminder}.`;
  // Even a whole call in a cut-off reply may be a draft from reasoning that had no opening tag.
  if (cutOff || reply.length > MAX_REPLY_LENGTH)
    return refuse(`Your reply was too long and was cut off, so nothing was done: be brief, and ${format}`);

  const verbs = new Map(
    actions.flatMap((one) => [one.name, ...one.aliases].map((name) => [plainName(name), one])),
  );
  const isVerb = (name: string): boolean => verbs.has(plainName(name));
  let text = unwrap(reply.replace(COPIED_ADVICE, ''), isVerb);
  let scan = new ReplyScanner(text, isVerb);
  if (scan.candidates.length === 0 && scan.note) {
    // Some models write both parts on one line.
    text = text.replace(/(?<=[.;,!。；，]) ?(?=Action[:：])/, '\n');
    scan = new ReplyScanner(text, isVerb);
  }
  const note = scan.note || undefined;
  if (scan.garbled) return refuse(`Your reply could not be read: ${format}`, note);

  const rank = scan.candidates.reduce((best, one) => Math.max(best, one.rank), 0);
  const bestRanked = scan.candidates.filter((one) => one.rank === rank);
  const several = `Your reply held several actions, so none was done: choose one, and ${format}`;
  if (rank === RANK.sentence && bestRanked.length > MAX_CANDIDATES) return refuse(several, note);
  const calls = bestRanked
    .slice(0, MAX_CANDIDATES)
    .map((one) => read(one, verbs.get(plainName(one.verb)), actions, syntax));

  const [first] = calls;
  if (!first) return refuse(`Your reply held no action: ${format}`, note);
  if (!areSameOrASequence(calls, text)) return refuse(several, note);
  if (!first.action) return refuse(first.problem, note);
  const given = text.slice(first.start, first.end);
  const repaired = syntax.json
    ? parseJson(given) === undefined
    : squeeze(given) !== squeeze(first.actionText) && !(first.asFields && syntax.kind === 'described-point');
  return { note, action: first.action, actionText: first.actionText, repaired };
}

const squeeze = (call: string): string => call.replace(/\s/g, '');

/** Different calls with words between them may be alternatives or second thoughts. With none, they are a sequence. */
function areSameOrASequence(calls: ParsedCandidate[], text: string): boolean {
  return calls.every((call, index) => {
    const before = calls[index - 1];
    if (!before || call.actionText === before.actionText) return true;
    const between = text
      .slice(before.end, call.start)
      .replace(/^note:.*|\b(?:action|then|and)\b|```\w*/gim, '');
    return !(call.rank === RANK.sentence ? /[\p{L}/|.\n]/u : /[\p{L}/|]/u).test(between);
  });
}

function read(
  call: CallCandidate,
  definition: ActionDefinition | undefined,
  all: ActionDefinition[],
  syntax: TargetSyntax,
): ParsedCandidate {
  if (!definition) {
    const fault = /^\w{1,30}$/.test(call.verb)
      ? `There is no action ${call.verb}`
      : 'Your action could not be read';
    return {
      ...call,
      problem: `${fault}: write a call such as ${exampleOf(syntax)}, using ${all.map(({ name }) => name).join(', ')}.`,
    };
  }
  const { name, example, schema } = definition;
  const needsTarget = Object.values<z.ZodType>(schema.shape).some(
    (field) => purposeOfField(field) && field.def.type !== 'optional',
  );
  const hint = needsTarget ? `, where ${syntax.reminder}` : '';
  try {
    if (!call.args) throw new ArgumentError('has unbalanced quotes or brackets');
    const ours = normaliseDialect({ name, args: call.args, asFields: call.asFields }, syntax);
    const args = new ArgumentReader(call.verb, ours.args, syntax);
    const values = (all.find((each) => each.name === ours.name) ?? definition).read(args);
    return {
      ...call,
      action: { verb: ours.name, ...values } as Action,
      actionText: `${ours.name}(${args.close()})`,
    };
  } catch (error) {
    if (!(error instanceof ArgumentError)) throw error;
    return { ...call, problem: `Your ${name} ${error.message}: write it like ${example(syntax)}${hint}.` };
  }
}
