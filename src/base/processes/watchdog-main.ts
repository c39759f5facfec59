// The program that watchdog.ts starts. Each line of its input is the whole list of what to clean up.
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson } from '../values.js';
import { signalTree, treeOf } from './tree.js';
import { GRACE_MS, type Leftover } from './watchdog.js';

let leftovers: Leftover[] = [];
for await (const line of createInterface({ input: process.stdin }))
  leftovers = (parseJson(line) as Leftover[] | undefined) ?? leftovers;

const tree = leftovers.flatMap(({ pid }) => (pid === undefined ? [] : treeOf(pid, true)));
if (tree.length > 0) {
  signalTree(tree, 'SIGTERM');
  await sleep(GRACE_MS);
  signalTree(tree, 'SIGKILL');
}
for (const { folder } of leftovers)
  if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
