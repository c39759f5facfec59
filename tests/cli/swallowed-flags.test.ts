import { execSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { refuseSwallowedFlags } from '../../src/cli/flags/swallowed.js';

const flags = [
  'real',
  'model',
  'base-url',
  'scope',
  'browser',
  'timeout',
  'json',
  'cache',
  'no-trace',
  'model',
];
const folder = mkdtempSync(join(tmpdir(), 'routebench-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** The environment that the real npm gives a script. */
function envOf(args) {
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ scripts: { bench: 'node env.js' } }));
  writeFileSync(join(folder, 'env.js'), 'console.log(JSON.stringify(process.env))');
  writeFileSync(join(folder, '.npmrc'), 'scope=@shop\r\nbrowser=firefox\r\ntimeout = 60000\r\n');
  return JSON.parse(execSync(`npm run -s bench ${args}`, { cwd: folder, encoding: 'utf8' }));
}

test('flags that npm kept are named, with the way out', () => {
  const env = envOf('--real --model x --base-url=y --scope page --timeout=5 --no-trace');
  expect(() => refuseSwallowedFlags(flags, env)).toThrow(
    /kept --real, --model, --base-url, --scope, --timeout, --no-trace for .* npm run bench -- --real.*'--'/,
  );
});

test("flags after -- and npm's own settings raise no alarm", () => {
  expect(() => refuseSwallowedFlags(flags, envOf('-- --real --model x'))).not.toThrow();
});

test('other package managers pass flags on, so their settings are left alone', () => {
  const env = { npm_config_user_agent: 'pnpm/9.0.0 npm/? node/v22', npm_config_timeout: '5' };
  expect(() => refuseSwallowedFlags(flags, env)).not.toThrow();
});
