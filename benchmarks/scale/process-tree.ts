import { readFileSync } from 'node:fs';
import { sum } from '../../src/base/values.js';
import { descendantsOf } from '../../src/base/processes/tree.js';

/** Linux reports CPU time in hundredths of a second, whatever its own tick. */
const MS_PER_TICK = 10;

/** Empty for a process that has ended meanwhile. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The CPU time of a process and of the children that it has outlived. */
function cpuMs(pid: number): number {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(') ') + 2).split(' ');
  return MS_PER_TICK * sum(fields.slice(11, 15), Number);
}

/** CPU milliseconds so far: of the Node process at `root`, and of all that it has started. */
export function cpuOfTree(root: number): { node: number; browser: number } {
  return { node: cpuMs(root), browser: sum(descendantsOf(root), cpuMs) };
}

/** MiB in use by a process and all that it has started. Pages that they share are counted once. */
export function memoryOfTree(root: number): number {
  const kib = (pid: number): number => Number(/^Pss:\s*(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0);
  return sum([root, ...descendantsOf(root)], kib) / 1024;
}

/** The browser's main process among the descendants of `root`: its helpers all have a type. */
export function browserOf(root: number): number | undefined {
  return descendantsOf(root).find((pid) => {
    const command = readProc(pid, 'cmdline');
    return command.includes('--remote-debugging-pipe') && !command.includes('--type=');
  });
}
