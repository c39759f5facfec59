// One start of an app's command: its processes, the end of its log, and whether it is ready or has died.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { signalTree, treeOf } from '../../base/processes/tree.js';
import { cleanUpOnExit, GRACE_MS } from '../../base/processes/watchdog.js';
import { countdown, ifInTime } from '../../browser/timeouts.js';

const KEPT_CHARACTERS = 16_000;
const SHOWN_LINES = 20;
const POLL_MS = 50;

/** Why an app does not count as ready, or nothing if it does. A page that wants a login shows that the app is up. */
export async function whyNotReady(url: URL, timeoutMs: number): Promise<string | undefined> {
  try {
    const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
    const { status, body } = await fetch(url, {
      redirect: 'manual',
      signal,
      headers: { connection: 'close' },
    });
    await body?.cancel();
    return status < 404 ? undefined : `${url.pathname} was answered with status ${status}; mend app.ready`;
  } catch {
    return 'nothing answered on its port; have it listen on the one in the variable PORT';
  }
}

export class AppProcess {
  /** How it ended, such as "exited with 1", once it has. */
  ended?: string;
  private output = '';
  private readonly child: ChildProcess;
  /** Settles when every process that shares its output has ended. */
  private readonly closed: Promise<unknown>;
  private readonly forget: () => void;
  private stopping?: Promise<void>;

  constructor(command: string, cwd: string, env: NodeJS.ProcessEnv) {
    // A group of its own lets one signal reach its children. Its input stays open, since some servers end when that closes.
    this.child = spawn(command, { shell: true, cwd, env, detached: process.platform !== 'win32' });
    this.forget = cleanUpOnExit({ pid: this.child.pid });
    this.closed = once(this.child, 'close').catch(() => undefined);
    this.child.on('error', (error) => (this.ended ??= `could not be run (${error.message})`));
    this.child.on('exit', (code, signal) => {
      this.ended ??= signal ? `was ended by ${signal}` : `exited with ${code}`;
      void this.stop();
    });
    for (const stream of [this.child.stdout, this.child.stderr])
      stream?.setEncoding('utf8').on('data', (text: string) => {
        this.output = (this.output + text).slice(-KEPT_CHARACTERS);
      });
  }

  /** The last lines that it printed. */
  get log(): string[] {
    const lines = stripVTControlCharacters(this.output).split(/[\r\n]+/);
    return lines.filter((line) => line.trim()).slice(-SHOWN_LINES);
  }

  /** Waits until `url` answers. Returns what went wrong, if it never does. */
  async waitUntilReady(url: URL, seconds: number): Promise<string | undefined> {
    const timeLeft = countdown(seconds * 1000);
    let problem: string | undefined;
    while (!this.ended && timeLeft() > 0) {
      problem = await whyNotReady(url, Math.max(timeLeft(), 1000));
      if (!problem && !this.ended) return undefined;
      await sleep(POLL_MS);
    }
    if (!this.ended) return `it was not ready after ${seconds} s: ${problem}, or raise app.timeout`;
    const advice = this.child.exitCode === 0 ? '; give a command that stays in the foreground' : '';
    return `it ${this.ended}${advice}`;
  }

  /** How it ended, if it does so in this time. */
  async endsWithin(ms: number): Promise<string | undefined> {
    await ifInTime(ms, this.closed);
    return this.ended;
  }

  /** SIGTERM comes first, which lets a command such as `docker run` end what it started elsewhere. */
  stop(): Promise<void> {
    return (this.stopping ??= (async () => {
      const { pid } = this.child;
      const tree = pid === undefined ? [] : treeOf(pid, !this.ended);
      signalTree(tree, 'SIGTERM');
      await ifInTime(GRACE_MS, this.closed);
      signalTree(tree, 'SIGKILL');
      await ifInTime(GRACE_MS, this.closed);
      for (const stream of this.child.stdio) stream?.destroy();
      this.forget();
    })());
  }
}
