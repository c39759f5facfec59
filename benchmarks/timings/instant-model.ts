import express, { type Router } from 'express';
import { GOAL, HEADING } from './pages.js';

export const INSTANT_MODEL = 'openai:instant';

function replyTo(request: string): string {
  if (request.includes('Extract: ')) return JSON.stringify({ value: HEADING });
  if (request.includes('Claim: ')) return JSON.stringify({ value: { reason: HEADING, holds: true } });
  // A run begins by asking the colour of a test image.
  if (!request.includes(GOAL)) return 'Green.';
  return request.includes('1. click(1)') ? 'Action: finish("")' : 'Action: click(1)';
}

/** A chat-completions endpoint that knows the orders page and answers at once. */
export function instantModel(): Router {
  const anyText = express.text({ type: '*/*', limit: '50mb' });
  return express.Router().post('/chat/completions', anyText, ({ body }, response) => {
    response.json({ choices: [{ message: { content: replyTo(body as string) }, finish_reason: 'stop' }] });
  });
}
