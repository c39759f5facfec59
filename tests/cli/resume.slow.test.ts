import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  expectEachOnce,
  isEpisode,
  launch,
  machine,
  model,
  until,
} from '../extensions/distributed/set-up.js';
import { scratch } from './command.js';

const cwd = scratch();

test('a run that was killed resets its backend before it is resumed', async () => {
  const hook = (code) => ({ run: `node -e "const fs = require('fs'); ${code}"` });
  const home = machine(cwd, 'home', 1, () => ({
    setup: hook("fs.mkdirSync('order')"),
    reset: hook("fs.rmdirSync('order')"),
  }));
  let held = 0;
  const server = await model((request) => isEpisode(request) && held++ === 0 && new Promise(() => {}));
  const killed = launch(home, ['run', ...server.flags, '--route', 'text', '--out', 'run']);
  await until(() => expect(held).toBe(1));
  killed.child.kill('SIGKILL');
  await killed.done;
  expect(existsSync(join(home, 'order'))).toBe(true);

  const { code, stderr } = await launch(home, ['run', '--resume', 'run']).done;
  expect(code, stderr).toBe(0);
  expectEachOnce(join(home, 'run'));
}, 180_000);
