import express, { type Express } from 'express';
import { z } from 'zod';
import { messageOf } from '../base/errors.js';
import { decide } from './decide.js';
import { readRequest } from './request.js';
import type { Playbook } from './solution.js';

const partSchema = z.object({
  text: z.string().optional(),
  image_url: z.object({ url: z.string() }).optional(),
});
const bodySchema = z.object({
  model: z.string(),
  messages: z.array(
    z.object({
      content: z.union([z.string().transform((text) => [partSchema.parse({ text })]), z.array(partSchema)]),
    }),
  ),
});

/** The chat-completions protocol, answered by the scripted reader. A request's `model` names the task. */
export function mockApp(playbook: Playbook): Express {
  const scripts = new Map(Object.entries(playbook));
  return express().post(
    '/v1/chat/completions',
    express.json({ limit: '32mb' }),
    async (request, response) => {
      try {
        const { model, messages } = bodySchema.parse(request.body);
        const script = scripts.get(model);
        if (!script) throw new Error(`The mock has no solution for ${JSON.stringify(model)}.`);
        const parts = messages.flatMap(({ content }) => content);
        const text = parts.flatMap((part) => part.text ?? []).join('\n\n');
        const url = parts.find((part) => part.image_url)?.image_url?.url;
        const image = url === undefined ? undefined : Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
        const message = { role: 'assistant', content: await decide(script, readRequest(text, image)) };
        response.json({ model: 'mock', choices: [{ index: 0, message, finish_reason: 'stop' }] });
      } catch (error) {
        response.status(400).json({ error: { message: messageOf(error) } });
      }
    },
  );
}
