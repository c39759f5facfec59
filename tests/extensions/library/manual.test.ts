// Runs the examples of docs/guide/library.md and of `do` as they are written, against a loopback shop and model.
import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { chosenBrowser, installedBrowsers } from '../../../src/browser/launch/find.js';
import { packageFolder } from '../../../src/base/paths.js';
import { chromium } from 'playwright';
import { read, sectionOf } from '../../docs/pages.js';
import { folderWith, site } from '../../runtime/stage.js';
import { scriptedModel } from './stage.js';

const manual = read('docs/guide/library.md') + sectionOf('docs/reference/commands.md', 'do');
const blocks = (language) =>
  [...manual.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g'))].map(([, code]) => code);
const row = (name) =>
  `<li>${name} <button onclick="cart.textContent = 'In the cart: ${name}'">Add to cart</button>`;
const SHOP = `<form action=/in method=post target=f><input name=e aria-label=Email><input name=p type=password aria-label=Password><button>Sign in</button></form>
  <iframe name=f hidden></iframe><ul>${row('Blue kettle')}${row('Red teapot')}</ul><p id=cart></p><button onclick="fetch('/paid')">Pay $42.50</button>`;

async function newUser(files = {}) {
  const [shop, model, cwd] = [
    await site({ '/': SHOP, '/in': 'Hi', '/paid': 'Thanks' }),
    await scriptedModel(),
    folderWith(files),
  ];
  mkdirSync(join(cwd, 'node_modules'));
  for (const name of ['routebench', 'playwright', 'zod'])
    symlinkSync(packageFolder(name), join(cwd, 'node_modules', name), 'junction');
  const machine = {
    platform: process.platform,
    env: process.env,
    playwrightChromium: chromium.executablePath(),
  };
  const env = {
    PATH: process.env.PATH,
    OPENAI_BASE_URL: model.url,
    ROUTEBENCH_BROWSER: chosenBrowser(undefined, machine) ?? installedBrowsers(false, machine)[0],
    SHOP_URL: shop.url,
    SHOP_PASSWORD: 'correct horse',
  };
  return { shop, model, run: (file, ...args) => promisify(execFile)(file, args, { cwd, env }) };
}

test("the manual's code runs", async () => {
  const { shop, model, run } = await newUser({ 'example.mjs': blocks('js').join('\n') });
  const done = 'finish("done")';
  model.say(
    ...['type(1, "${email}")', 'type(2, "${password}")', 'click(3)', done, 'click(4)', done],
    ...[
      '{"value": [{"name": "Blue kettle", "price": 42.5}]}',
      '{"value": {"reason": "It is listed.", "holds": true}}',
    ],
    ...['click(6)', 'click(4)', done, 'click(6)', done],
  );
  const { stdout } = await run(process.execPath, 'example.mjs');
  expect(stdout).toMatch(
    /Blue kettle[^]*true It is listed.\nrefused Refused to click button "Pay \$42.50".*\nmiss\nhit\npay: click/,
  );
  expect(shop.asked.filter((path) => /in|paid/.test(path))).toEqual(['/in', '/paid']);
});

test.skipIf(process.platform === 'win32')("the manual's command runs", async () => {
  const { model, run } = await newUser();
  model.say('type(1, "${email}")', 'type(2, "${SHOP_PASSWORD}")', 'finish("Signed in as ${email}")');
  const alias = `routebench() { "${process.execPath}" node_modules/routebench/dist/src/cli/main.js "$@"; }`;
  const { stdout, stderr } = await run('sh', '-c', `${alias}\n${blocks('sh').join('\n')}`);
  expect(stdout).toBe('Signed in as ${email}\n');
  expect(stderr).toMatch(
    /^1\. type\(1, "\$\{email\}"\) on textbox "Email" -> ok\n[^]*3 steps; [\d,]+ tokens in/,
  );
  expect(stderr + JSON.stringify(model.requests)).not.toMatch(/ada@|horse/);
});
