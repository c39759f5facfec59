// Builds the request of a step of our loop from the steps so far. A trace stores only what each step added, and a
// replay builds the recorded request with this same function.
//
//   steps:     { prompt: 'Goal: …', reply }, { prompt: '1. click(3) -> ok …', continues: true }
//   messages:  system, user 'Goal: …', assistant, user '1. click(3) -> ok …'
import { parseJson } from '../base/values.js';
import type { StepRecord, Trace } from '../records/trace.js';
import type { Message, ModelRequest, Part } from './request.js';

type Turn = Pick<StepRecord, 'prompt' | 'reply' | 'continues' | 'toolResults'> & {
  image?: Extract<Part, { type: 'image' }>['image'];
};

const text = (words: string): Part[] => [{ type: 'text', text: words }];

/** The steps that the last one's request holds: it, and those that it continues. */
export function turnsOf<Step extends Pick<Turn, 'continues'>>(steps: Step[]): Step[] {
  return steps.slice(steps.findLastIndex(({ continues }) => !continues));
}

/** Servers refuse a history that has an empty message in it, or arguments that are not JSON. */
function assistantMessage({ text: said, toolCalls, reasoning }: NonNullable<Turn['reply']>): Message {
  const calls = toolCalls?.map((call) => (parseJson(call.arguments) ? call : { ...call, arguments: '{}' }));
  const content = said.trim() ? text(said) : calls?.length ? [] : text('(empty reply)');
  return { role: 'assistant', content, toolCalls: calls, reasoning };
}

function messagesOf({ prompt, image, toolResults = [] }: Turn, previous?: Turn): Message[] {
  const answers = (previous?.reply?.toolCalls ?? []).map(({ id }, index): Message => ({
    role: 'tool',
    toolCallId: id,
    content: text(toolResults[index] ?? ''),
  }));
  const shown: Part[] = image ? [{ type: 'image', image }] : [];
  return [
    ...(previous?.reply ? [assistantMessage(previous.reply)] : []),
    ...answers,
    { role: 'user', content: [...shown, ...text(prompt)] },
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
      { role: 'system', content: text(instructions) },
      ...turns.flatMap((turn, index) => messagesOf(turn, turns[index - 1])),
    ],
    ...(tools && { tools, toolChoice: 'required' }),
  };
}
