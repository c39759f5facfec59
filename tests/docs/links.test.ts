import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/base/paths.js';
import { read } from './pages.js';

const filesIn = (folder, recursive = true) =>
  readdirSync(join(packageRoot, folder), { recursive }).map((name) =>
    posix.join(folder, name.replaceAll('\\', '/')),
  );
// The folders in results/ are runs, which are not committed.
const pages = [...filesIn('.', false), ...filesIn('results', false), ...filesIn('docs')].filter((path) =>
  path.endsWith('.md'),
);
const proseOf = (page) => read(page).replace(/^ *```[^]*?^ *```/gm, '');

/** The anchors that GitHub gives a page's headings. A repeated heading gets -1, -2 and so on. */
function anchorsOf(page) {
  const slugs = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((each) => each === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

function exists(link) {
  const [path, anchor] = decodeURI(link).split('#');
  return existsSync(join(packageRoot, path)) && (!anchor || anchorsOf(path).includes(anchor));
}

/** A page's relative links and images, as paths from the root of the repository. */
function linksOf(page) {
  const prose = proseOf(page).replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\((?![a-z]+:)([^)\s]+)/g)].map(([, link]) =>
    link.startsWith('#') ? page + link : posix.join(posix.dirname(page), link),
  );
}

function expectAllToExist(files, pathsOf) {
  const found = files.flatMap((file) => pathsOf(file).map((path) => ({ file, path })));
  expect(found).not.toHaveLength(0);
  expect(found.filter(({ path }) => !exists(path))).toEqual([]);
}

test('every relative link leads to a file, and to a heading if it names one', () => {
  expectAllToExist(pages, linksOf);
});

test('every page of the manual that the code names exists', () => {
  const code = ['src', 'benchmarks', 'scripts'].flatMap((folder) => filesIn(folder));
  expectAllToExist(
    code.filter((path) => /\.(ts|mjs|yaml)$/.test(path)),
    (file) => read(file).match(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g) ?? [],
  );
});

test('every source file or test folder that the manual names exists', () => {
  expectAllToExist(
    pages.filter((page) => page !== 'CHANGELOG.md'),
    (page) =>
      [...read(page).matchAll(/`((?:src|tests|scripts|benchmarks)\/[a-z\d/.-]*)`/g)].map(([, path]) => path),
  );
});

test('every page of the manual is linked from another', () => {
  const linked = pages.flatMap((page) =>
    linksOf(page)
      .map((link) => link.split('#')[0])
      .filter((path) => path !== page),
  );
  expect(pages.filter((page) => page.startsWith('docs/') && !linked.includes(page))).toEqual([]);
});
