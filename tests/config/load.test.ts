import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { renderInstructions } from '../../src/agent/prompt.js';
import { findConfig } from '../../src/config/find.js';
import { chooseRoute, chooseRoutes, ownRoutes } from '../../src/config/routes.js';
import { UsageError } from '../../src/base/errors.js';
import { loadSuite } from '../../src/tasks/files/load.js';
import { configOf, examples, folderWith, NAME } from './files.js';

const flagsFor = (text: string | Buffer, more = {}, name = NAME) => ({
  config: join(folderWith({ [name]: text, ...more }), name),
});
const load = (...routes: string[]) => ownRoutes(flagsFor(configOf(...routes)));
const workIn = (folder: string) => vi.spyOn(process, 'cwd').mockReturnValue(folder);
const OWN = "name: 'a', guide: 'Read.', observe: pageText";

afterEach(() => void (vi.restoreAllMocks(), vi.unstubAllEnvs()));

test("the manual's configs load, and only `own` holds their routes", async () => {
  const [variants, coded] = examples.map((text) => flagsFor(text));
  const names = async (given: string[], flags) => (await chooseRoutes(given, flags)).map(({ name }) => name);
  expect(await names(['all'], variants)).toEqual(['text', 'vision', 'hybrid']);
  expect(await names(['extended'], variants)).toHaveLength(8);
  expect(await names(['Eager', 'som', 'own'], coded)).toEqual(['eager', 'vision', 'eager-page']);
  expect(await chooseRoute('whole-page', variants)).toMatchObject({
    options: { scope: 'page', history: 3 },
    own: { base: 'text' },
  });
  await expect(chooseRoute('own', coded)).rejects.toThrow('several routes');
});

test('hybrid offers a look only while that trigger is on', async () => {
  const routes = await load(
    "{ name: 'a', base: 'hybrid', triggers: ['give-up'], prompt: 'Be brief.' }",
    "{ name: 'b', base: 'a', triggers: ['look'] }",
  );
  const [without, again] = routes.map(renderInstructions);
  expect(without).not.toMatch(/\blook\b/);
  expect(again).toMatch(/call look.*Be brief.*\nlook\(/s);
});

test.each([
  [
    "{ name: 'a', base: 'text', imageWidth: 640 }",
    ':3: routes[0].imageWidth: text sends no image; remove this.',
  ],
  ["{ name: 'a', base: 'som', scope: 'page' }", 'scope: vision sends no page text'],
  ["{ name: 'a', base: 'both', triggers: ['look'] }", 'triggers: both has no triggers'],
  ["{ name: 'a', base: 'vision', coordinates: 'pixels' }", 'vision takes no coordinates'],
  ["{ name: 'a', base: 'hybrid', triggers: [] }", 'name at least one'],
  [
    "{ name: 'a', base: 'vision',\n imagewidth: 640 }",
    ':4: routes[0].imagewidth: no such field; did you mean "imageWidth"?',
  ],
  ["{ name: 'a', base: 'vision', jpegQuality: 0.8 }", 'jpegQuality: give a whole number, not 0.8.'],
  ["{ name: 'a', base: 'visoin' }", 'did you mean "vision"?'],
  ["{ name: 'a', base: 'a' }", 'no route before this one is called "a"'],
  ...['som', 'own', 'agent', 'extended'].map((name) => [`{ name: '${name}', base: 'text' }`, 'is taken']),
  ...['../a', 'A', '=1+1', 'a,b', ''].map((name) => [
    `{ name: '${name}', base: 'text' }`,
    'start with a letter',
  ]),
  ...['nul', 'constructor'].map((name) => [`{ name: '${name}', base: 'text' }`, 'is reserved']),
  [`{ name: 'a', base: 'text' }, defineRoute({ ${OWN} })`, 'routes[1].name: "a" is taken'],
  [`{ ${OWN} }`, 'goes inside defineRoute'],
  ["{ name: 'a', create() {} }", 'no such field'],
  ['undefined', 'routes[0]: it is missing'],
  [`defineRoute({ ${OWN}, jpegQuality: 50 })`, ':3: defineRoute: jpegQuality: a sends no image'],
  [`defineRoute({ ${OWN}, targets: 'points' })`, "set images: 'always'"],
  ["defineRoute({ name: 'a', guide: 'Read.' })", 'observe: give a function'],
  ['missing()', ': missing is not defined'],
])('%s is refused', async (route, message) => {
  const error = await load(route).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(message);
});

test('a prompt in another encoding is refused, not garbled', async () => {
  const text = Buffer.from(configOf("{ name: 'a', base: 'text', prompt: 'Café' }"), 'latin1');
  await expect(ownRoutes(flagsFor(text))).rejects.toThrow('not UTF-8');
});

test('a fingerprint follows options, bases and imported code, and not the other variants', async () => {
  const prints = async (history: number, word: string) => {
    const routes = ["{ name: 'b', base: 'text' }", `{ name: 'c', base: 'text', history: ${history} }`];
    const coded = [
      "defineRoute({ name: 'a', guide: 'Read.', observe: () => word })",
      "{ name: 'd', base: 'a' }",
    ];
    const text = `import { word } from './word.js';\n${configOf(...routes, ...coded)}`;
    const own = await ownRoutes(flagsFor(text, { 'word.ts': `export const word = '${word}';` }));
    return own.map(({ own }) => own.fingerprint);
  };
  const before = await prints(2, 'one');
  const changed = async (history: number, word: string) =>
    (await prints(history, word)).map((print, at) => print !== before[at]);
  expect(await changed(2, 'one')).toEqual([false, false, false, false]);
  expect(await changed(2, 'two')).toEqual([false, false, true, true]);
  expect((await changed(3, 'one')).slice(0, 2)).toEqual([false, true]);
});

test('a config in the working folder is run only for a name that needs it', async () => {
  workIn(folderWith({ [NAME]: 'throw new Error("It ran.")' }));
  expect(await chooseRoutes(['extended'])).toHaveLength(8);
  await expect(chooseRoutes(['mine'])).rejects.toThrow('It ran.');
});

test('under npm the folder where the command was typed comes first, unless the script has moved on', () => {
  const root = folderWith({
    [NAME]: '',
    [`app/${NAME}`]: '',
    [`other/${NAME}`]: '',
    'other/routebench.config.js': '',
  });
  vi.stubEnv('npm_package_json', join(root, 'package.json')).stubEnv('INIT_CWD', join(root, 'app'));
  workIn(root);
  expect(findConfig()).toBe(join(root, 'app', NAME));
  workIn(join(root, 'other'));
  expect(() => findConfig()).toThrow(/^Both /);
  expect(() => findConfig('none.ts')).toThrow('There is no config file none.ts');
});

test('a config among task files is not taken for one', async () => {
  const tasks = 'tasks: [{ id: a, url: ./a.html, goal: Go., check: { answer: b } }]';
  expect(
    await loadSuite(
      folderWith({ [NAME]: examples[0], 'more.ts': examples[1], 'a.yaml': tasks, 'a.html': '' }),
    ),
  ).toHaveLength(1);
});
