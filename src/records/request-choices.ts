// This file imports nothing, so that the command line can offer these choices without loading zod.

/** The wire protocols: chat completions, OpenAI's Responses API and Anthropic's Messages API. */
export const APIS = ['chat', 'responses', 'messages'] as const;
export type Api = (typeof APIS)[number];

/** The levels of reasoning effort that any provider has. No model takes them all. */
export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];
