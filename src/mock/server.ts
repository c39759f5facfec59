// The mock's HTTP server, which speaks the chat-completions protocol. `startMock` runs this file on a thread of its
// own, because reading pixels is heavy and must not hold up the harness that is being timed.
import { createServer } from 'node:http';
import { parentPort, workerData } from 'node:worker_threads';
import express from 'express';
import { z } from 'zod';
import { messageOf } from '../base/errors.js';
import { listenOnLoopback } from '../base/loopback.js';
import { decide } from './decide.js';
import { type OfferedTool, parsePrompt } from './prompt.js';
import type { Playbook } from './solution.js';

const partSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  image_url: z.object({ url: z.string() }).optional(),
});
const bodySchema = z.object({
  /** The id of the task, which selects the script. */
  model: z.string(),
  messages: z.array(
    z.looseObject({ role: z.string(), content: z.union([z.string(), z.array(partSchema)]).nullish() }),
  ),
  tools: z.array(z.object({ function: z.custom<OfferedTool>() })).optional(),
});

const scripts = new Map(Object.entries(workerData as Playbook));

const app = express().post(
  '/v1/chat/completions',
  express.json({ limit: '32mb' }),
  async (request, response) => {
    try {
      const { model, messages, tools } = bodySchema.parse(request.body);
      const script = scripts.get(model);
      if (!script) throw new Error(`The mock has no solution for ${JSON.stringify(model)}.`);
      const prompt = parsePrompt(
        messages,
        tools?.map((tool) => tool.function),
      );
      const message = { role: 'assistant', ...(await decide(script, prompt)) };
      response.json({ model: 'mock', choices: [{ index: 0, message, finish_reason: 'stop' }] });
    } catch (error) {
      response.status(400).json({ error: { message: messageOf(error) } });
    }
  },
);

const { port } = await listenOnLoopback(createServer(app));
parentPort?.postMessage(port);
