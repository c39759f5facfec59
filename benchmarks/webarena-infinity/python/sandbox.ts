// Runs Python programs in Pyodide, one at a time, in a process of their own, so that a slow one holds up no episode.
//
//   await new PythonSandbox(pyodideFolder).run('str(6 * 7)', '2026-03-02T12:00:00Z'); // '42'
import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { packageRoot } from '../../../src/base/paths.js';
import type { PythonReply, PythonRequest } from './child.js';

const CHILD = join(packageRoot, 'dist', 'benchmarks', 'webarena-infinity', 'python', 'child.js');
/** A verifier takes a few milliseconds. */
const TIMEOUT_MS = 20_000;
/** For Pyodide to start on a busy machine. */
const START_TIMEOUT_MS = 120_000;

export class PythonSandbox {
  private readonly queue = new PQueue({ concurrency: 1 });
  private child?: ChildProcess;

  constructor(
    private readonly pyodideFolder: string,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {}

  /** Starts Pyodide ahead of the first program. The process does not keep ours alive, and ends with it. */
  start(): ChildProcess {
    if (this.child?.connected) return this.child;
    const child = fork(CHILD, [this.pyodideFolder], {
      env: { TZ: 'UTC' },
      execArgv: ['--disallow-code-generation-from-strings'],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    // With no program waiting, a failure needs no handling: the next program starts another process.
    child.on('error', () => {});
    child.unref();
    child.channel?.unref();
    return (this.child = child);
  }

  /** The value of the program's last expression, as a string. It rejects if the program raises or never ends. */
  run(program: string, date: string): Promise<string> {
    return this.queue.add(async () => {
      const reply = await this.send({ program, date, timeoutMs: this.timeoutMs });
      if ('value' in reply) return reply.value;
      // An interpreter that was cut short may be in any state.
      this.stop();
      throw new Error(reply.error);
    });
  }

  stop(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }

  private send(request: PythonRequest): Promise<PythonReply> {
    const child = this.start();
    return new Promise((resolve) => {
      const settle = (reply: PythonReply): void => {
        clearTimeout(timer);
        child.off('message', settle).off('exit', onExit);
        resolve(reply);
      };
      const onExit = (): void => settle({ error: "Pyodide's process ended" });
      // The timer also keeps our process alive until the reply.
      const timer = setTimeout(settle, START_TIMEOUT_MS + this.timeoutMs, {
        error: 'Pyodide did not answer',
      });
      child.on('message', settle).on('exit', onExit);
      child.send(request, (error) => error && settle({ error: error.message }));
    });
  }
}
