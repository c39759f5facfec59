// The queue's tests start a Redis of their own, which comes from the system's packages.
import { spawnSync } from 'node:child_process';

const works = (program, ...args) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;

export const hasRedis = () => works('redis-server', '--version');

/** Installs it with apt, as root or in CI. Elsewhere that is left to the machine's owner, and the tests are skipped. */
export function ensureRedis() {
  if (hasRedis()) return;
  const isRoot = process.getuid?.() === 0;
  if (works('apt-get', '--version') && (isRoot || process.env.CI)) {
    console.error('Installing redis-server, for the tests of the queue (only needed once)...');
    const apt = [
      ...(isRoot ? [] : ['sudo', '-n']),
      'env',
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      '-qq',
    ];
    for (const args of [['update'], ['install', '-y', '--no-install-recommends', 'redis-server']])
      spawnSync(apt[0], [...apt.slice(1), ...args], { stdio: ['ignore', 2, 2] });
    if (hasRedis()) return;
  }
  const lack = 'The tests of the queue need Redis: install it, as with `sudo apt-get install redis-server`.';
  // Redis has no build for Windows.
  if (process.env.CI && process.platform !== 'win32') throw new Error(lack);
  console.error(`${lack} They are skipped.`);
}
