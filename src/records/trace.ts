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

/** A control, with what tells it from the others of its role and name: texts of its row, or else its place among them. */
const recordedControlSchema = z.object({
  role: z.string(),
  name: z.string(),
  icon: z.string().optional(),
  /** With ids, times and counts masked. */
  labels: z.array(z.string()),
  exactLabels: z.array(z.string()),
  index: z.number(),
  of: z.number(),
  /** For a control with no labels: the masked texts of its block, and its place among the twins in such blocks. */
  beside: z.object({ texts: z.array(z.string()), index: z.number(), of: z.number() }).optional(),
});
export type RecordedControl = z.infer<typeof recordedControlSchema>;

const pointSchema = z.object({ x: z.number(), y: z.number() });

/** A control, a point that was on no control, or null for a target that means the same on any page. */
const recordedTargetSchema = z.union([
  z.object({
    control: recordedControlSchema,
    /** Whether the observation's text named it. */
    mentioned: z.boolean(),
    /** A place in it, as shares of its box. */
    at: pointSchema.optional(),
    isPoint: z.boolean().optional(),
  }),
  z.object({ point: pointSchema }),
  z.null(),
]);
export type RecordedTarget = z.infer<typeof recordedTargetSchema>;

/** One action of a reply, and what came of it. */
const actionRecordSchema = z.object({
  /** In the action language. Absent when the reply held none, or this one could not be read. */
  action: z.string().optional(),
  /** What the model was told came of it. */
  result: z.string(),
  aim: aimSchema.optional(),
  /** In order, as far as they could be resolved. */
  targets: z.array(recordedTargetSchema).optional(),
  /** Set when the reply's actions were stopped before this one. */
  skipped: z.literal(true).optional(),
});
export type ActionRecord = z.infer<typeof actionRecordSchema>;

/** Why a conversation started again: it held too many images, it had grown too long, or the provider refused it. */
const restartSchema = z.enum(['images', 'length', 'refused']);

export const stepSchema = z.object({
  /** The text of the request's last message, exactly as sent. */
  prompt: z.string(),
  /** Set when the request began with the step before's request and reply. `requestOf` builds all of it. */
  continues: z.boolean().optional(),
  /** In such a request, the answer to each tool call of the step before. */
  toolResults: z.array(z.string()).optional(),
  restart: restartSchema.optional(),
  /** The image as sent: a file in the trace's folder. */
  image: imageSchema.optional(),
  /** When a request held several images, those before the last. */
  earlierImages: z.array(imageSchema).optional(),
  escalation: escalationCauseSchema.optional(),
  /** Absent when the call failed. */
  reply: replySchema.optional(),
  /** The reply's first action. */
  ...actionRecordSchema.omit({ skipped: true, targets: true }).shape,
  /** All of the reply's actions. Older traces store only the first, so read this with `actionsOf`. */
  actions: z.array(actionRecordSchema).optional(),
  ms: phasesSchema,
});
export type StepRecord = z.infer<typeof stepSchema>;

type StepActions = Pick<StepRecord, 'action' | 'result' | 'aim' | 'actions'>;

export const actionsOf = ({ action, result, aim, actions }: StepActions): ActionRecord[] =>
  actions ?? [{ action, result, aim }];

/** What the step limit counts: each action that was tried, and each reply that held none. */
export const countActions = (steps: StepActions[]): number =>
  steps.flatMap(actionsOf).filter(({ skipped }) => !skipped).length;

/** An episode's `trace.json`. */
export const traceSchema = z.object({
  instructions: z.string(),
  /** Sent with every step, when actions are tool calls. */
  tools: z.array(z.object({ name: z.string(), description: z.string(), parameters: z.unknown() })).optional(),
  steps: z.array(stepSchema),
  /** The end of what another program printed. */
  output: z.string().optional(),
});
export type Trace = z.infer<typeof traceSchema>;
