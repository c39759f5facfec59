// The settings that say how a model is asked, as `run.json` and a baseline record them.
import { z } from 'zod';

/** The wire protocols: chat completions, OpenAI's Responses API and Anthropic's Messages API. */
export const apiSchema = z.enum(['chat', 'responses', 'messages']);
export type Api = z.infer<typeof apiSchema>;

/** The levels that any provider has. No model takes them all. */
export const effortSchema = z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']);
export type Effort = z.infer<typeof effortSchema>;

export const requestSettingsSchema = z.object({
  /** Overrides each address's usual protocol. */
  api: apiSchema.optional(),
  effort: effortSchema.optional(),
  /** Extra fields of every request's body, by their dotted paths. */
  params: z.record(z.string(), z.unknown()).optional(),
  /** The extra headers, in lower case. Their values may be secrets, and are never stored. */
  headerNames: z.array(z.string()).optional(),
});

/** How one real model was reached: its server, the price that was applied, the protocol, and how it writes a point unless a variant says. */
export const servedSchema = z.object({
  server: z.string(),
  price: z.string(),
  coordinates: z.string().optional(),
  /** A record that names none is of chat completions. */
  api: apiSchema.default('chat'),
});
export type Served = z.infer<typeof servedSchema>;
