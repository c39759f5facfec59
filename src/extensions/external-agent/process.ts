import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { ifInTime } from '../../browser/patience.js';
import { descendantsOf } from './descendants.js';

export const MOST_OUTPUT_MB = 16;
const TAIL_CHARACTERS = 16_000;
/** A process that got away may hold the pipes open for ever. */
const DRAIN_MS = 2000;

const running = new Set<Program>();
// A second Ctrl-C exits at once, and a program in a group of its own never hears the first.
process.on('exit', () => running.forEach((program) => program.kill()));

export function lastLine(text: string): string {
  return (
    stripVTControlCharacters(text)
      .trim()
      .split(/[\r\n]/)
      .at(-1)
      ?.trim() ?? ''
  );
}

/** A shell command, with the processes that it starts and the end of what they print. */
export class Program {
  /** Its exit code, or the signal that ended it. */
  readonly exit: Promise<number | string>;
  readonly tail = { stdout: '', stderr: '', both: '' };
  private readonly child: ChildProcess;
  private readonly drained: Promise<unknown>;

  constructor(command: string, env: NodeJS.ProcessEnv, onFlood: () => void) {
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
        if (bytes > MOST_OUTPUT_MB * 2 ** 20) onFlood();
      });
  }

  /** Ends whatever is left of it, and reads the rest of its output. */
  async stop(): Promise<void> {
    this.kill();
    await ifInTime(DRAIN_MS, this.drained);
    this.child.stdout?.destroy();
    this.child.stderr?.destroy();
  }

  kill(): void {
    const { pid, exitCode, signalCode } = this.child;
    if (!running.delete(this) || pid === undefined) return;
    const alive = exitCode === null && signalCode === null;
    if (process.platform === 'win32') {
      if (alive) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
      return;
    }
    for (const target of [-pid, ...(alive ? descendantsOf(pid) : [])])
      try {
        process.kill(target, 'SIGKILL');
      } catch {
        // It has ended already.
      }
  }
}
