import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { questionBefore } from '../../src/cli/run/run.js';
import { runBenchmark } from '../../src/runner/run.js';
import { startProvider } from '../models/provider-server.js';
import { syntheticRun } from '../report/synthetic-run.js';
import { scratch } from './command.js';

const parent = scratch();
const whole = { ...syntheticRun().info, source: { suite: 'componentbench' } };

test('a paid run of a whole large suite needs a yes, and is refused where nobody can give one', () => {
  expect(questionBefore(whole, {}, true)).toMatch(/all 32 tasks of componentbench[^]*Go on\?$/);
  expect(() => questionBefore(whole, {}, false)).toThrow(/--until-decided.*--sample 32 to play them all/);
});

test.each([
  [{ kind: 'replay' }, {}],
  [{ source: { suite: 'miniwob' } }, {}],
  [{ source: { suite: 'componentbench', budget: '5USD' } }, {}],
  [{ sequential: {} }, {}],
  [{}, { sample: 32 }],
  [{}, { task: ['slider'] }],
  [{}, { dryRun: true }],
])('a run with %j and %j needs none', (info, flags) => {
  expect(questionBefore({ ...whole, ...info }, flags, false)).toBeUndefined();
});

test('a no after the estimate calls no model and leaves no folder', async () => {
  const server = await startProvider();
  onTestFinished(() => server.close());
  const out = join(parent, 'declined');
  let estimates;
  const declined = runBenchmark({
    ...{ model: ['ollama:small'], baseUrl: server.url, route: ['text'], task: ['sign-in'], out },
    onEstimates: (made) => (estimates = made),
    confirm: () => Promise.resolve(estimates === undefined),
  });
  await expect(declined).rejects.toThrow('nothing was spent');
  expect([server.requests, existsSync(out)]).toEqual([[], false]);
});
