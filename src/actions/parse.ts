import { parseJson } from '../base/values.js';
import { purposeOfField, type ActionDefinition } from './action.js';
import type { Action } from './index.js';
import { ArgumentReader } from './arguments.js';
import { ArgumentError, plainName } from './parse/argument-list.js';
import { byNumber, type TargetSyntax } from './target-syntax.js';
import { normaliseDialect } from './parse/dialects.js';
import type { RawCall } from './parse/call.js';
import { readToolCall, type WrittenToolCall } from './parse/json.js';
import { type CallCandidate, followsInList, MAX_CALLS, RANK, ReplyScanner } from './parse/scan.js';
import { unwrap } from './parse/unwrap.js';
import type { z } from 'zod';
import { COPIED_ADVICE } from './history.js';

export interface ParseOptions {
  actions: ActionDefinition[];
  syntax?: TargetSyntax;
  /** Whether the reply stopped at the token limit. */
  cutOff: boolean;
  /** The provider's own tool calls. If there are any, the text gives only the note. */
  toolCalls?: WrittenToolCall[];
}

/** An action with its text in the action language, such as `type(3, "tea")`, or what is wrong with it. */
export type ParsedCall =
  | { action: Action; actionText: string; problem?: undefined }
  | { action?: undefined; actionText?: undefined; problem: string };

export interface ParsedReply {
  /** The `Note:` line, without its label. */
  note?: string;
  /** In order, and one for each tool call. Empty when not even the first can run. */
  calls: ParsedCall[];
  /** When there are no calls: one sentence that helps the model. */
  problem?: string;
  /** Whether an action was read from broken or foreign syntax whose meaning was certain. */
  repaired: boolean;
}

const MAX_REPLY_LENGTH = 1_000_000;

const exampleOf = ({ call, one }: TargetSyntax): string => call('click', { selector: one });

const refuse = (problem: string, note?: string): ParsedReply => ({
  note,
  calls: [],
  problem,
  repaired: false,
});

function accept(calls: ParsedCall[], repaired: boolean, note?: string): ParsedReply {
  const problem = calls[0]?.problem;
  return problem === undefined ? { note, calls, repaired } : refuse(problem, note);
}

/** Finds the actions that a reply means, or says what is wrong with it. docs/reference/actions.md#replies has the rules. */
export function parseReply(reply: string, options: ParseOptions): ParsedReply {
  const { actions, syntax = byNumber, cutOff, toolCalls = [] } = options;
  const form = syntax.json ? 'reply with one object such as' : 'end with one line such as Action:';
  const format = `${form} ${exampleOf(syntax)}, where ${syntax.reminder}.`;
  const length = toolCalls.reduce((sum, call) => sum + call.arguments.length, reply.length);
  // Even a whole call in a cut-off reply may be a draft from reasoning that had no opening tag.
  if (cutOff || length > MAX_REPLY_LENGTH)
    return refuse(`Your reply was too long and was cut off, so nothing was done: be brief, and ${format}`);

  const verbs = new Map(
    actions.flatMap((one) => [one.name, ...one.aliases].map((name) => [plainName(name), one])),
  );
  const isVerb = (name: string): boolean => verbs.has(plainName(name));
  const readCall = (call: RawCall): ParsedCall =>
    read(call, verbs.get(plainName(call.verb)), actions, syntax);
  let text = unwrap(reply.replace(COPIED_ADVICE, ''), isVerb);
  let scan = new ReplyScanner(text, isVerb);
  if (scan.candidates.length === 0 && scan.note) {
    // Some models write both parts on one line.
    text = text.replace(/(?<=[.;,!。；，]) ?(?=Action[:：])/, '\n');
    scan = new ReplyScanner(text, isVerb);
  }
  const note = scan.note || undefined;

  if (toolCalls.length > 0) {
    const given = toolCalls.map((call) => readToolCall(call, isVerb));
    const calls = given.map(({ call }) => readCall(call));
    const repaired = given.some((each) => each.repaired);
    return accept(calls, repaired, given.findLast((each) => each.note)?.note ?? note);
  }
  if (scan.garbled) return refuse(`Your reply could not be read: ${format}`, note);

  const rank = scan.candidates.reduce((best, one) => Math.max(best, one.rank), 0);
  const bestRanked = scan.candidates.filter((one) => one.rank === rank);
  if (bestRanked.length === 0) return refuse(`Your reply held no action: ${format}`, note);
  const found = bestRanked.slice(0, MAX_CALLS).map((one) => ({ ...one, call: readCall(one) }));
  const meant = rank === RANK.sentence && bestRanked.length > MAX_CALLS ? undefined : callsMeant(found, text);
  if (!meant)
    return refuse(
      `Your reply held several actions that may be alternatives, so none was done: ${format}`,
      note,
    );

  const isRepaired = ({ start, end, asFields, call: { actionText } }: ReadCandidate): boolean => {
    const given = text.slice(start, end);
    if (actionText === undefined) return false;
    if (syntax.json) return parseJson(given) === undefined;
    return squeeze(given) !== squeeze(actionText) && !(asFields && syntax.kind === 'described-point');
  };
  return accept(
    meant.map(({ call }) => call),
    meant.some(isRepaired),
    note,
  );
}

const squeeze = (call: string): string => call.replace(/\s/g, '');

type ReadCandidate = CallCandidate & { call: ParsedCall };

/** The calls to run in order, or undefined if they may be alternatives or second thoughts. */
function callsMeant(found: ReadCandidate[], text: string): ReadCandidate[] | undefined {
  const meant: ReadCandidate[] = [];
  for (const [index, each] of found.entries()) {
    const before = found[index - 1];
    const isNext = !before || followsInList(text, before, each);
    const same = meant.filter(({ call }) => call.actionText === each.call.actionText);
    // A call that is said again after some words, or in another style, runs once.
    if (same.some(({ style }) => !isNext || style !== each.style) && (isNext || same.length === meant.length))
      continue;
    if (!isNext) return undefined;
    meant.push(each);
  }
  return meant;
}

function read(
  call: RawCall & { asFields?: boolean },
  definition: ActionDefinition | undefined,
  all: ActionDefinition[],
  syntax: TargetSyntax,
): ParsedCall {
  if (!definition) {
    const fault = /^\w{1,30}$/.test(call.verb)
      ? `There is no action ${call.verb}`
      : 'Your action could not be read';
    return {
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
      action: { verb: ours.name, ...values } as Action,
      actionText: `${ours.name}(${args.close()})`,
    };
  } catch (error) {
    if (!(error instanceof ArgumentError)) throw error;
    return { problem: `Your ${name} ${error.message}: write it like ${example(syntax)}${hint}.` };
  }
}
