// Builds the request of a step of our loop from the steps so far. A trace stores only what each step added, and a
// replay builds the recorded request with this same function.
//
//   steps:     { prompt: 'Goal: …', reply }, { prompt: '1. click(3) -> ok …', continues: true }
//   messages:  system, user 'Goal: …', assistant, user '1. click(3) -> ok …'
import { parseJson } from '../base/values.js';
import type { StepRecord, Trace } from '../records/trace.js';
import { contentParts, type Message, type ModelRequest, type Part } from './request.js';

type Turn = Pick<StepRecord, 'prompt' | 'reply' | 'continues' | 'toolResults'> & {
  image?: Extract<Part, { type: 'image' }>['image'];
};

/** The steps that are in the last one's request: all since the conversation last started. */
export function turnsOf<Step extends Pick<Turn, 'continues'>>(steps: Step[]): Step[] {
  return steps.slice(steps.findLastIndex(({ continues }) => !continues));
}

/** Servers refuse a history that has an empty message in it, or arguments that are not JSON. */
function assistantMessage({ text: said, toolCalls, reasoning }: NonNullable<Turn['reply']>): Message {
  const calls = toolCalls?.map((call) => (parseJson(call.arguments) ? call : { ...call, arguments: '{}' }));
  const content = said.trim() ? contentParts(said) : calls?.length ? [] : contentParts('(empty reply)');
  return { role: 'assistant', content, toolCalls: calls, reasoning };
}

function messagesOf({ prompt, image, toolResults = [] }: Turn, previous?: Turn): Message[] {
  const answers = (previous?.reply?.toolCalls ?? []).map(({ id }, index): Message => ({
    role: 'tool',
    toolCallId: id,
    content: contentParts(toolResults[index] ?? ''),
  }));
  return [
    ...(previous?.reply ? [assistantMessage(previous.reply)] : []),
    ...answers,
    { role: 'user', content: contentParts(prompt, image) },
  ];
}

/** The request of the last of `steps`. */
export function requestOf(
  { instructions, tools }: Pick<Trace, 'instructions' | 'tools'>,
  steps: Turn[],
): ModelRequest {
  const turns = turnsOf(steps);
  return {
    messages: [
      { role: 'system', content: contentParts(instructions) },
      ...turns.flatMap((turn, index) => messagesOf(turn, turns[index - 1])),
    ],
    ...(tools && { tools, toolChoice: 'required' }),
  };
}
