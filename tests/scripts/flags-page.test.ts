import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FLAGS_PAGE, renderFlagsPage } from '../../scripts/flags-page.js';
import { commands } from '../../src/cli/commands.js';

test('the reference page of flags is up to date', () => {
  const saved = readFileSync(FLAGS_PAGE, 'utf8').replaceAll('\r\n', '\n');
  expect(saved, 'docs/reference/flags.md is stale; regenerate it with `npm run docs:flags`').toBe(
    renderFlagsPage(),
  );
});

test("each command's section has a row of two cells for each of its flags and arguments", () => {
  const sections = renderFlagsPage().split(/^## /m).slice(1);
  const rowsOf = (section) => section.match(/^\| `(\\\||[^|])+\|(\\\||[^|])+\|$/gm);
  expect(sections.map((section) => rowsOf(section).length)).toEqual(
    commands.map(({ options, registeredArguments }) => options.length + registeredArguments.length),
  );
});
