import { UsageError } from '../../base/errors.js';
import { AGENT, type Player } from '../../runner/player.js';
import { fingerprintOf } from '../../base/fingerprint.js';
import { type Agent, AgentSeat } from './instance.js';

const DEFAULT_TIMEOUT_MS = 300_000;

/** Any program as a player. `timeoutMs` limits its own time in an episode; waits for the model do not count. */
export function agentPlayer(command: string, options: { timeoutMs?: number } = {}): Player {
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  if (command.trim() === '') throw new UsageError('--agent needs a command, such as "node agent.js".');
  if (!(timeoutMs > 0)) throw new UsageError("The agent's time limit must be above zero.");
  const agent: Agent = { command, timeoutMs, started: false };
  const fingerprint = fingerprintOf([], command);
  return {
    name: AGENT,
    // What it will send is unknown, and a probe of the wrong kind would turn away a model that suits it.
    sends: { textOnly: false, images: false },
    // The command may hold a secret, so it is kept nowhere.
    instructions: () => `A command with the fingerprint ${fingerprint}.`,
    fingerprint,
    instantiate: (browser) => new AgentSeat(agent, browser.options),
  };
}
