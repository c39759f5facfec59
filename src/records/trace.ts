import { z } from 'zod';
import { aimSchema, escalationCauseSchema, moneySchema, phasesSchema, usageSchema } from './episode.js';

const imageSchema = z.object({ file: z.string(), width: z.number(), height: z.number() });

/** `arguments` is the JSON text that the model wrote, which may not be valid. */
const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
export type ToolCall = z.infer<typeof toolCallSchema>;

/** A reply's text, and then each tool call as a line of JSON, which is a form that the action parser reads. */
export function replyText({ text, toolCalls = [] }: { text: string; toolCalls?: ToolCall[] }): string {
  const calls = toolCalls.map((call) => JSON.stringify({ name: call.name, arguments: call.arguments }));
  return [text, ...calls].filter(Boolean).join('\n');
}

/** A reply's reasoning in the provider's own form, such as signed thinking blocks, which it wants back in later turns. */
const reasoningSchema = z.object({ model: z.string(), items: z.array(z.record(z.string(), z.unknown())) });
export type Reasoning = z.infer<typeof reasoningSchema>;

export const replySchema = z.object({
  text: z.string(),
  toolCalls: z.array(toolCallSchema).optional(),
  reasoning: reasoningSchema.optional(),
  cutOff: z.boolean(),
  answeredBy: z.string(),
  host: z.string().optional(),
  usage: usageSchema,
  cost: moneySchema.nullable(),
  promptCut: z.boolean(),
});

export const stepSchema = z.object({
  /** The prompt's text, exactly as sent after the instructions. */
  prompt: z.string(),
  /** The image as sent: a file in the trace's folder. */
  image: imageSchema.optional(),
  /** When a request held several images, those before the last. */
  earlierImages: z.array(imageSchema).optional(),
  escalation: escalationCauseSchema.optional(),
  /** Absent when the call failed. */
  reply: replySchema.optional(),
  /** Absent when the reply held none. */
  action: z.string().optional(),
  aim: aimSchema.optional(),
  /** What the model was told came of it. */
  result: z.string(),
  ms: phasesSchema,
});
export type StepRecord = z.infer<typeof stepSchema>;

/** An episode's `trace.json`. */
export const traceSchema = z.object({
  instructions: z.string(),
  steps: z.array(stepSchema),
  /** The end of what another program printed. */
  output: z.string().optional(),
});
export type Trace = z.infer<typeof traceSchema>;
