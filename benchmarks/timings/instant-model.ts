import express, { type Router } from 'express';
import { GOAL, HEADING } from './pages.js';

export const INSTANT_MODEL = 'openai:instant';

const anyText = express.text({ type: '*/*', limit: '50mb' });

function replyTo(request: string): string {
  if (request.includes('Extract: ')) return JSON.stringify({ value: HEADING });
  if (request.includes('Claim: ')) return JSON.stringify({ value: { reason: HEADING, holds: true } });
  // A run begins by asking the colour of a test image.
  if (!request.includes(GOAL)) return 'Green.';
  return request.includes('1. click(1)') ? 'Action: finish("")' : 'Action: click(1)';
}

/** A chat-completions endpoint that knows the orders page and answers at once. */
export function instantModel(): Router {
  return express.Router().post('/chat/completions', anyText, ({ body }, response) => {
    response.json({ choices: [{ message: { content: replyTo(body as string) }, finish_reason: 'stop' }] });
  });
}

/** `fields` are a tool call's arguments, in the order in which a line of text takes them. */
export interface ScriptedAction {
  verb: string;
  fields: Record<string, string | number>;
}

/** An endpoint that gives these replies in turn, round and round, as tool calls if it is sent tools. */
export function scriptedModel(replies: ScriptedAction[][]): Router {
  let calls = 0;
  return express.Router().post('/chat/completions', anyText, ({ body }, response) => {
    const actions = replies[calls++ % replies.length]!;
    const lines = actions.map(
      ({ verb, fields }) => `Action: ${verb}(${JSON.stringify(Object.values(fields)).slice(1, -1)})`,
    );
    const toolCalls = actions.map(({ verb, fields }, index) => ({
      id: `call-${calls}-${index}`,
      type: 'function',
      function: { name: verb, arguments: JSON.stringify(fields) },
    }));
    const hasTools = (body as string).includes('"tools":');
    const message = hasTools ? { tool_calls: toolCalls } : { content: lines.join('\n') };
    response.json({ choices: [{ message, finish_reason: 'stop' }] });
  });
}
