// Plays an episode with the user's own program, which `--agent "node my-agent.js"` names.
//
// The program gets a browser through a CDP proxy and the run's model through a model proxy, both on loopback and both
// for this episode only. It prints its answer as its last line, and the task's check then looks at the page that it left.
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, BrowserContextOptions, Page } from 'playwright';
import type { PlayEnd } from '../../agent/loop.js';
import { UsageError } from '../../base/errors.js';
import { fingerprintOf } from '../../base/fingerprint.js';
import { keyRedactor } from '../../base/redaction.js';
import { mapStrings } from '../../base/values.js';
import type { LaunchOptions } from '../../browser/launch/launch.js';
import { AGENT, type Player, type PlayerInstance, PlayerFailure } from '../../runner/player.js';
import { ModelCalls } from './model-calls.js';
import { readResult } from './result.js';
import { environmentFor, knownKeys } from './environment.js';
import { AgentBrowser } from './agent-browser.js';
import { AgentProcess, MAX_OUTPUT_MB, type Output } from './process.js';
import { startModelProxy } from './model-proxy.js';

interface AgentCommand {
  command: string;
  timeoutMs: number;
  /** Whether it has run in any episode. If so, a missing file is a crash, and not a mistake in the command. */
  started: boolean;
}

type AgentPlay = Parameters<PlayerInstance['play']>[0];

const DEFAULT_TIMEOUT_MS = 300_000;
const POLL_MS = 50;
/** The task ended itself, as MiniWoB++'s do. */
const OVER = Symbol('over');

/** Calls `look` again and again until the signal aborts. A page that is navigating cannot answer, and is asked again. */
async function poll(signal: AbortSignal, look: () => unknown): Promise<void> {
  while (!signal.aborted)
    try {
      await sleep(POLL_MS, undefined, { signal });
      await look();
    } catch {
      continue;
    }
}

/** One episode of a program: its browser, its proxy and its processes. */
class AgentInstance implements PlayerInstance {
  front?: Page;
  output?: string;
  leadMs = 0;
  private browser!: AgentBrowser;

  constructor(
    private readonly agent: AgentCommand,
    private readonly launch: LaunchOptions,
  ) {}

  async newContext(settings?: BrowserContextOptions): Promise<BrowserContext> {
    this.browser = await AgentBrowser.open(this.launch, settings);
    return this.browser.context;
  }

  async play(given: AgentPlay): Promise<PlayEnd> {
    const cdpUrl = await this.browser.handOver(given.scoreNames);
    await given.runtime.detach();
    const { cause, output } = await this.run(given, cdpUrl);
    // First, because this throws if the browser died, which must be an error and not the agent's failure.
    this.front = await this.browser.takeBack();
    // On Windows, Ctrl-C also ends the agent, sometimes before our signal fires. That is not a crash.
    given.signal.throwIfAborted();
    if (cause === OVER || (await given.isOver?.())) return { kind: 'over' };
    if (cause instanceof PlayerFailure && cause.reason === 'step-limit')
      return { kind: 'stopped', reason: cause.reason, detail: cause.message };
    if (cause instanceof Error) throw cause;
    const end = readResult(cause as number | string, output, this.agent.started);
    this.agent.started = true;
    return end;
  }

  /** Runs the program until it ends. `cause` is its exit code or signal, `OVER`, or the error that stopped it. */
  private async run(given: AgentPlay, cdpUrl: string): Promise<{ cause: unknown; output: Output }> {
    const { agent, browser } = this;
    const { goal, files, maxSteps, signal } = given;
    const ended = new AbortController();
    const end = (cause: unknown): void => ended.abort(cause);
    // The program can read `.env` for itself, and may print it or show it to the model.
    const redact = keyRedactor(...knownKeys());
    const calls = new ModelCalls(given, end, redact);
    const model = given.model.name.replace(/^[^:]*:/, '');
    const proxy = await startModelProxy(model, (request) => {
      agent.started = true;
      return calls.answer(request);
    });
    const until = AbortSignal.any([signal, ended.signal]);
    try {
      const env = environmentFor({
        ...proxy,
        goal,
        files,
        model,
        api: given.model.api ?? 'chat',
        maxSteps,
        cdpUrl,
      });
      const program = new AgentProcess(agent.command, env, () =>
        end(new PlayerFailure('flood', `It printed more than ${MAX_OUTPUT_MB} MB.`)),
      );
      program.exit.then(end, end);
      // Not awaited: a dialog that the agent has yet to answer holds this up.
      void poll(until, async () => {
        this.front = await browser.front();
        if (!until.aborted && (await given.isOver?.())) end(OVER);
      });
      await poll(until, () => {
        if (calls.agentMs > agent.timeoutMs)
          end(new PlayerFailure('time-limit', `It had not exited after ${agent.timeoutMs / 1000} s.`));
      });
      const output = mapStrings(await program.stop(), redact);
      this.output = output.both;
      await calls.close();
      return { cause: ended.signal.reason, output };
    } finally {
      this.leadMs = calls.leadMs;
      await proxy.close();
    }
  }
}

/** Any program as a player. `timeoutMs` limits its own time in an episode; waits for the model do not count. */
export function agentPlayer(command: string, options: { timeoutMs?: number } = {}): Player {
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  if (command.trim() === '') throw new UsageError('--agent needs a command, such as "node agent.js".');
  if (!(timeoutMs > 0)) throw new UsageError("The agent's time limit must be above zero.");
  const agent: AgentCommand = { command, timeoutMs, started: false };
  const fingerprint = fingerprintOf([], command);
  return {
    name: AGENT,
    // No probe is made: we cannot know what it will send, and the wrong kind of probe could reject a model that suits it.
    sends: { textOnly: false, images: false },
    // The command may hold a secret, so it is kept nowhere.
    instructions: () => `A command with the fingerprint ${fingerprint}.`,
    fingerprint,
    instantiate: (browser) => new AgentInstance(agent, browser.options),
  };
}
