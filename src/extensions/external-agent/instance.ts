import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, BrowserContextOptions, Page } from 'playwright';
import type { Play, PlayEnd } from '../../agent/loop.js';
import type { LaunchOptions } from '../../browser/launch/launch.js';
import { type PlayerInstance, PlayerFailure } from '../../runner/player.js';
import { Calls } from './calls.js';
import { endingOf } from './ending.js';
import { environmentFor } from './environment.js';
import { OwnBrowser } from './own-browser.js';
import { MOST_OUTPUT_MB, Program } from './process.js';
import { startProxy } from './model-proxy.js';

export interface Agent {
  command: string;
  timeoutMs: number;
  /** Whether it has got going in any episode. If so, a missing file is a crash, not a wrong command. */
  started: boolean;
}

type Given = Omit<Play, 'route'>;

const POLL_MS = 50;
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
export class AgentSeat implements PlayerInstance {
  front?: Page;
  output?: string;
  leadMs = 0;
  private browser!: OwnBrowser;

  constructor(
    private readonly agent: Agent,
    private readonly launch: LaunchOptions,
  ) {}

  async newContext(settings?: BrowserContextOptions): Promise<BrowserContext> {
    this.browser = await OwnBrowser.open(this.launch, settings);
    return this.browser.context;
  }

  async play(given: Given): Promise<PlayEnd> {
    const cdpUrl = await this.browser.handOver();
    await given.runtime.detach();
    const { cause, tail } = await this.run(given, cdpUrl);
    // Before the agent is blamed for anything: a browser that died under it is not its fault.
    this.front = await this.browser.takeBack();
    // Late, because on Windows Ctrl-C reaches the agent too, and may end it before we hear.
    given.signal.throwIfAborted();
    if (cause === OVER || (await given.isOver?.())) return { kind: 'over' };
    if (cause instanceof Error) throw cause;
    const end = endingOf(cause as number | string, tail, this.agent.started);
    this.agent.started = true;
    return end;
  }

  /** Runs the program until it exits or something ends it, and says which. */
  private async run(given: Given, cdpUrl: string): Promise<{ cause: unknown; tail: Program['tail'] }> {
    const { agent, browser } = this;
    const { goal, maxSteps, signal } = given;
    const ended = new AbortController();
    const end = (cause: unknown): void => ended.abort(cause);
    const calls = new Calls(given, end);
    const model = given.model.name.replace(/^[^:]*:/, '');
    const proxy = await startProxy(model, (body) => {
      agent.started = true;
      return calls.answer(body);
    });
    const until = AbortSignal.any([signal, ended.signal]);
    try {
      const env = environmentFor({ ...proxy, goal, model, maxSteps, cdpUrl });
      const program = new Program(agent.command, env, () =>
        end(new PlayerFailure('flood', `It printed more than ${MOST_OUTPUT_MB} MB.`)),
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
      await program.stop();
      this.output = program.tail.both;
      await calls.close();
      return { cause: ended.signal.reason, tail: program.tail };
    } finally {
      this.leadMs = calls.leadMs;
      proxy.close();
    }
  }
}
