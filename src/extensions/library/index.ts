import type { Engine } from './engine.js';
import type { Agent, AgentOptions, AnyPage, Schema } from './types.js';

export { AgentError, type Outcome } from './agent-error.js';
export type {
  Acted,
  ActOptions,
  Agent,
  AgentOptions,
  CallOptions,
  Checked,
  Extracted,
  Observed,
  Question,
  Risk,
  Spending,
  TraceStep,
} from './types.js';

/** An agent for a page that stays yours. Nothing is loaded, and the page is not touched, until the first call. */
export function createAgent<Page extends AnyPage>(page: Page, options: AgentOptions = {}): Agent<Page> {
  let loading: Promise<Engine<Page>> | undefined;
  const engine = (): Promise<Engine<Page>> =>
    (loading ??= import('./engine.js').then(({ Engine }) => new Engine(page, options)));
  return {
    act: async (goal, callOptions) => (await engine()).act(goal, callOptions),
    extract: async <Value>(what: string, schema: Schema<Value>, callOptions = {}) =>
      (await engine()).extract(what, schema, callOptions),
    check: async (claim, callOptions) => (await engine()).check(claim, callOptions),
    observe: async (callOptions) => (await engine()).observe(callOptions),
    spent: async () => (await engine()).spent(),
  };
}
