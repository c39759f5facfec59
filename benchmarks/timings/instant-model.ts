import express from 'express';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { GOAL } from './pages.js';

function replyTo(request: string): string {
  if (!request.includes(GOAL)) return 'Green.';
  return request.includes('1. click(1)') ? 'Action: finish("done")' : 'Action: click(1)';
}

/** A loopback model that knows the orders page and answers at once. */
export async function startInstantModel(): Promise<{ baseUrl: string; close(): void }> {
  const server = express()
    .post('/v1/chat/completions', express.text({ type: '*/*', limit: '50mb' }), ({ body }, response) => {
      const message = { content: replyTo(body as string) };
      response.json({ choices: [{ message, finish_reason: 'stop' }] });
    })
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}
