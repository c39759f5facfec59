import fc from 'fast-check';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { UsageError } from '../../../src/base/errors.js';
import { swappingStream } from '../../../src/tasks/app/proxy.js';
import { startApps, stopApps } from '../../../src/tasks/task.js';
import { isRunning, shop } from './shop.js';

const OPEN = { env: { OPEN_SHOP: 1 } };

test('an address is swapped wherever the chunks break, and other bytes pass unchanged', () => {
  const pieces = fc.array(fc.constantFrom('localhost:23817', 'localhost:2', 'l', '\xff\x00', ' '));
  return fc.assert(
    fc.asyncProperty(pieces, fc.integer({ min: 1, max: 20 }), async (parts, size) => {
      const text = parts.join('');
      const chunks = (text.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? []).map((each) =>
        Buffer.from(each, 'latin1'),
      );
      const swapped = await buffer(
        Readable.from(chunks).pipe(swappingStream([['localhost:23817', 'myapp.localhost']])),
      );
      expect(swapped.toString('latin1')).toBe(text.replaceAll('localhost:23817', 'myapp.localhost'));
    }),
    { seed: 1 },
  );
});

test('open episodes have a copy each, which is restored for the next, and nothing is left at the end', async () => {
  const { folder, events, load } = shop({ tasks: [{}], app: OPEN });
  const [task] = await load();
  const priceOn = async ({ directUrl }) => (await (await fetch(`${directUrl}api/prices`)).json())[0].price;
  const [one, other] = await Promise.all([task.open(1), task.open(1)]);
  const headers = { origin: new URL(one.directUrl).origin };
  await fetch(`${one.directUrl}price`, { method: 'POST', body: 'price=45', headers });
  expect([await priceOn(one), await priceOn(other)]).toEqual([45, 40]);
  expect([one.url, other.url, task.backendKey]).toEqual(['http://myapp.localhost/', one.url, undefined]);
  await one.close();
  const next = await task.open(1);
  expect([next.directUrl, await priceOn(next)]).toEqual([one.directUrl, 40]);
  expect(readFileSync(join(folder, 'seed/db.json'), 'utf8')).toContain('40');

  await stopApps([task]);
  expect(events('start')).toHaveLength(3);
  expect(events('start').filter(({ pids, data }) => pids.some(isRunning) || existsSync(data))).toEqual([]);
});

test('an app that writes to the original of its data is stopped, and the file is named', async () => {
  const files = { 'stray.mjs': `import fs from 'node:fs'; fs.appendFileSync('seed/db.json', ' ');` };
  const app = { ...OPEN, run: 'node --import ./stray.mjs server.mjs' };
  const { events, load } = shop({ tasks: [{}], app, files });
  await expect(startApps(await load())).rejects.toThrow(/seed.db\.json changed while the app ran/);
  expect(events('start').flatMap(({ pids }) => pids.filter(isRunning))).toEqual([]);
});

test('a reset takes the place of a restart, unless it fails', async () => {
  const tasks = [{ reset: { request: 'POST /reset' } }, { reset: { run: 'exit 3' } }];
  const { events, load } = shop({ tasks, app: OPEN });
  const [sound, broken] = await load();
  for (const seed of [1, 2]) await (await sound.open(seed)).close();
  await expect((await broken.open(1)).close()).rejects.toThrow('reset failed');
  expect(events('start')).toHaveLength(1);
  await (await sound.open(1)).close();
  expect(events('start')).toHaveLength(2);
});

test.for([
  [
    { run: `node -e "console.error('no database'); process.exit(7)"` },
    /exited with 7\.\n.*\n {2}no database/,
  ],
  [{ run: 'node -e "0"' }, /stays in the foreground\.\nIt printed nothing/],
  [{ ready: '/lost', timeout: 2, ...OPEN }, /not ready after 2 s: /],
])('an app that does not start is refused with the end of its log: %j', async ([app, message]) => {
  const starting = startApps(await shop({ tasks: [{}], app }).load());
  await expect(starting).rejects.toThrow(message);
  await expect(starting).rejects.toBeInstanceOf(UsageError);
});

test('what an app, a hook or a check prints as it fails is quoted without credentials', async () => {
  const files = {
    '.env': 'DB_PASSWORD=osprey-5521\nLICENCE=heron-8834',
    'fail.cjs': `console.error('Error: postgres://ann:plover77@db/shop, osprey-5521', process.env.GIVEN ?? ''); process.exit(1)`,
  };
  const run = 'node fail.cjs';
  const quoted = 'Error: postgres://ann:[hidden]@db/shop, ${DB_PASSWORD}';
  const broken = await shop({ tasks: [{}], files, app: { run, env: { GIVEN: '${LICENCE}' } } }).load();
  await expect(startApps(broken)).rejects.toThrow(`${quoted} \${LICENCE}`);

  const says = `node -e "console.log('fail: osprey-5521')"`;
  const [hooked, checked] = await shop({
    tasks: [{ setup: { run } }, { check: { run: says } }],
    files,
  }).load();
  await expect(hooked.open(1)).rejects.toThrow(quoted);
  const scene = await checked.open(1);
  expect((await scene.check({ kind: 'finish', answer: '' })).detail).toBe('check.run failed: ${DB_PASSWORD}');
  await scene.close();
});

test.for([
  [{ data: './sede' }, {}, /app\.data: there is no "sede".*did you mean "seed"/],
  [{ run: 'node\xa0server.mjs' }, {}, /app\.run: it has a wide or no-break space/],
  [{ data: '.' }, {}, /app\.data: it holds the task file/],
  [{ env: { A: '${NOT_SET_ANYWHERE}' } }, {}, /app\.env: NOT_SET_ANYWHERE is not set/],
  [{}, { url: 'http://localhost:3000/admin' }, /url: .*give only the path/],
  [{}, { files: ['price.csv'] }, /files: .*did you mean "prices.csv"/],
  [{}, { files: 'seed' }, /files: seed is a folder/],
  [{}, { play: "await page.goto('/')" }, /play: put the code in a file/],
  [{}, { login: './prices.csv' }, /login: give the path of a TypeScript or JavaScript file/],
  [{}, { check: { json: { a: 1 } } }, /check: json, headers and body belong to a request/],
])('a mistake is named as the file loads: %j %j', ([app, task, message]) =>
  expect(shop({ app, tasks: [task] }).load()).rejects.toThrow(message),
);

test('a page beside the task file cannot read the data, the scripts or the plays', async () => {
  const files = { 'page.html': 'Hello', 'play.js': 'export default () => 42', 'other.json': '{}' };
  const tasks = [
    { url: './page.html', check: { answer: 42 } },
    { play: './play.js', check: { run: 'node check.mjs' } },
  ];
  const scene = await (await shop({ tasks, files }).load())[0].open(1);
  const paths = ['other.json', 'seed/db.json', 'seed%2Fdb.json', 'play.js', 'check.mjs'];
  const statuses = await Promise.all(
    paths.map(async (path) => (await fetch(new URL(path, scene.url))).status),
  );
  await scene.close();
  expect(statuses).toEqual([200, 404, 404, 404, 404]);
});

test("a fingerprint covers the files to upload and the check's script, but not the app, its folder or the play", async () => {
  async function fingerprint(changed?) {
    const { folder, load } = shop();
    if (changed) writeFileSync(join(folder, changed), 'changed');
    return (await load())[1].fingerprint;
  }
  const original = await fingerprint();
  for (const name of [undefined, 'server.mjs', 'seed/db.json', 'plays.ts'])
    expect(await fingerprint(name)).toBe(original);
  for (const name of ['prices.csv', 'check.mjs']) expect(await fingerprint(name)).not.toBe(original);
});
