// How the loop talks to the model; docs/reference/loop.md describes each setting. This file imports nothing, so that the
// command line can show the choices without loading the runner.

export const MAX_ACTIONS = 50;
export const CALLS = ['text', 'tools'] as const;
export const MEMORIES = ['note', 'conversation'] as const;

export interface LoopSettings {
  /** The most actions that one reply may hold. */
  actions: number;
  /** Whether actions are lines of text, or the provider's tool calls. */
  calls: (typeof CALLS)[number];
  /** Whether the model gets its note and a list of its actions, or all the earlier messages. */
  memory: (typeof MEMORIES)[number];
}

export const LOOP_DEFAULTS: LoopSettings = { actions: 5, calls: 'text', memory: 'note' };

/** The loop of a stored run. One that does not record it had one action a reply, as text, with a note. */
export function storedLoopSettings(stored: Partial<LoopSettings>): LoopSettings {
  const { actions = 1, calls = 'text', memory = 'note' } = stored;
  return { actions, calls, memory };
}
