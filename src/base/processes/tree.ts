import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** A line for each process: its id, then its parent's. Linux is asked directly, since slim containers have no `ps`. */
function processTable(): string {
  if (process.platform !== 'linux')
    return spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  const lineOf = (pid: string): string => {
    try {
      return `${pid} ${/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]}`;
    } catch {
      // It ended meanwhile.
      return '';
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(lineOf)
    .join('\n');
}

/** All that descend from a process, those in groups of their own too. */
export function descendantsOf(root: number): number[] {
  const rows = [...processTable().matchAll(/(\d+) +(\d+)/g)];
  const family = [root];
  for (const parent of family)
    family.push(...rows.filter((row) => Number(row[2]) === parent).map((row) => Number(row[1])));
  return family.slice(1);
}

/**
 * What to signal in order to reach a detached child and all that it started: its process group, and those that left
 * the group. Once the child has ended, its id may be another program's, so only the group is given.
 */
export function treeOf(pid: number, isAlive: boolean): number[] {
  if (process.platform === 'win32') return isAlive ? [pid] : [];
  return [-pid, ...(isAlive ? descendantsOf(pid) : [])];
}

/** Synchronous, since it also runs as this process exits. Windows has no signals, and ends the tree at once. */
export function signalTree(tree: number[], signal: 'SIGTERM' | 'SIGKILL'): void {
  for (const target of tree)
    try {
      if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(target), '/t', '/f']);
      else process.kill(target, signal);
    } catch {
      // It has ended already.
    }
}
