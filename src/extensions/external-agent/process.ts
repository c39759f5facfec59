import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { ifInTime } from '../../browser/timeouts.js';
import { signalTree, treeOf } from '../../base/processes/tree.js';

export const MAX_OUTPUT_MB = 16;
const TAIL_CHARACTERS = 16_000;
/** A child that escaped the kill may hold the pipes open for ever. */
const DRAIN_MS = 2000;

const running = new Set<AgentProcess>();
// The agent has its own process group, so Ctrl-C does not reach it. This covers a second Ctrl-C, which exits at once.
process.on('exit', () => running.forEach((program) => program.kill()));

/** The end of what a program printed. `both` has the two streams in the order of arrival. */
export type Output = Record<'stdout' | 'stderr' | 'both', string>;

/** A shell command, with the processes that it starts and the end of what they print. */
export class AgentProcess {
  /** Its exit code, or the signal that ended it. */
  readonly exit: Promise<number | string>;
  private readonly tail: Output = { stdout: '', stderr: '', both: '' };
  private readonly child: ChildProcess;
  private readonly drained: Promise<unknown>;

  /** `onTooMuchOutput` is called once it has printed more than `MAX_OUTPUT_MB`. */
  constructor(command: string, env: NodeJS.ProcessEnv, onTooMuchOutput: () => void) {
    const detached = process.platform !== 'win32';
    this.child = spawn(command, { shell: true, env, detached, stdio: ['ignore', 'pipe', 'pipe'] });
    running.add(this);
    this.exit = once(this.child, 'exit').then(([code, signal]) => (code ?? signal) as number | string);
    this.drained = once(this.child, 'close').catch(() => undefined);
    let bytes = 0;
    for (const name of ['stdout', 'stderr'] as const)
      this.child[name]?.setEncoding('utf8').on('data', (text: string) => {
        for (const kept of [name, 'both'] as const)
          this.tail[kept] = (this.tail[kept] + text).slice(-TAIL_CHARACTERS);
        bytes += Buffer.byteLength(text);
        if (bytes > MAX_OUTPUT_MB * 2 ** 20) onTooMuchOutput();
      });
  }

  /** Kills any of its processes that still run, and gives their output. */
  async stop(): Promise<Output> {
    this.kill();
    await ifInTime(DRAIN_MS, this.drained);
    this.child.stdout?.destroy();
    this.child.stderr?.destroy();
    return this.tail;
  }

  /** Synchronous, since it also runs as this process exits. */
  kill(): void {
    const { pid, exitCode, signalCode } = this.child;
    if (!running.delete(this) || pid === undefined) return;
    signalTree(treeOf(pid, exitCode === null && signalCode === null), 'SIGKILL');
  }
}
