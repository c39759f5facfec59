// A loopback model that costs next to no CPU: it answers with a mock run's replies, after a fixed delay.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { ChatMessage } from '../../src/models/providers/chat-request.js';
import type { Usage } from '../../src/records/episode.js';
import { readRun, readTrace } from '../../src/records/folder.js';

/** What the model's process tells its parent of each recorded request, as it arrives. */
export interface Asked {
  step: number;
  /** Milliseconds since the epoch. */
  at: number;
}

const [folder = '', delayMs] = process.argv.slice(2);
/** For the probes before a run, and for a page that looks otherwise than it did. */
const UNRECORDED = 'Action: fail("This prompt was not recorded.")';

const recorded = new Map(
  readRun(folder).episodes.flatMap((episode) => {
    const { instructions, steps } = readTrace(folder, episode);
    return steps.map(({ prompt, reply }, index) => [instructions + prompt, { reply, step: index + 1 }]);
  }),
);

function wordsOf({ content }: ChatMessage): string {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');
}

function completion(content: string, usage?: Usage): string {
  return JSON.stringify({
    choices: [{ message: { content }, finish_reason: 'stop' }],
    usage: usage && { prompt_tokens: usage.input, completion_tokens: usage.output },
  });
}

// The parent may ask that replies be held back until so many are due. Asking for none lets them go.
let toHold = 0;
const held: (() => void)[] = [];
process.on('message', (count: number) => {
  toHold = count;
  for (const send of held.splice(0)) send();
});

function deliver(send: () => void): void {
  if (toHold === 0) send();
  else if (held.push(send) === toHold) process.send?.('held');
}

const server = createServer((request, response) => {
  const at = Date.now();
  const answer = (body: string): void => {
    const { messages } = JSON.parse(body) as { messages: ChatMessage[] };
    const { reply, step = 0 } = recorded.get(messages.map(wordsOf).join('')) ?? {};
    response.setHeader('content-type', 'application/json');
    if (!reply) return void response.end(completion(UNRECORDED));
    process.send?.({ step, at } satisfies Asked);
    const left = Math.max(0, at + Number(delayMs) - Date.now());
    setTimeout(deliver, left, () => response.end(completion(reply.text, reply.usage)));
  };
  text(request).then(answer, () => response.destroy());
});
server.listen(0, '127.0.0.1', () => process.send?.((server.address() as AddressInfo).port));
process.on('disconnect', () => process.exit());
