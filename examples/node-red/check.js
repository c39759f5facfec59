// The checks that `request` and `json` cannot express. `node check.js TASK` prints "pass" or "fail: REASON".
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

const origin = `http://127.0.0.1:${process.env.PORT}`;
const seedIds = JSON.parse(readFileSync('seed/flows.json', 'utf8')).map((node) => node.id);
const deployed = await (await fetch(`${origin}/flows`)).json();
const find = (id) => deployed.find((node) => node.id === id);

/** Calls code that the agent edited. Broken code never answers, which must count as a failure and not as an error. */
async function wrongReply(path, expected) {
  const found = await fetch(origin + path, { signal: AbortSignal.timeout(10_000) })
    .then((response) => response.json())
    .catch(() => 'no JSON reply');
  if (!isDeepStrictEqual(found, expected))
    return `${path}: expected ${JSON.stringify(expected)}, found ${JSON.stringify(found)}`;
}

// Each returns what is wrong, or nothing.
const checks = {
  'add-node'() {
    const targets = find('rain-gauge')?.wires.flat() ?? [];
    if (!targets.some((id) => !seedIds.includes(id) && find(id)?.type === 'debug'))
      return 'Rain gauge is not wired to a new debug node';
  },
  'delete-node'() {
    const gone = seedIds.filter((id) => !find(id)).join(', ');
    if (gone !== 'scratch') return `expected only scratch to be gone, found ${gone || 'nothing'} gone`;
  },
  'fix-function': async () =>
    (await wrongReply('/api/convert?celsius=100', { fahrenheit: 212 })) ??
    wrongReply('/api/convert?celsius=0', { fahrenheit: 32 }),
  'edit-template': () => wrongReply('/api/status', { station: 'north', status: 'online' }),
};

const problem = await checks[process.argv[2]]();
console.log(problem ? `fail: ${problem}` : 'pass');
