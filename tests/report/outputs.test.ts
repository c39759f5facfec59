import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../src/report/analysis/analysis.js';
import { episodesCsv, summaryCsv } from '../../src/report/formats/csv.js';
import { money, percent } from '../../src/report/format.js';
import { renderMarkdown } from '../../src/report/formats/markdown.js';
import { plain } from '../../src/base/plain-text.js';
import { renderTerminal } from '../../src/report/formats/terminal.js';
import { writeReports } from '../../src/report/write.js';
import { scratch } from './scratch.js';
import { EIGHT, syntheticRun, writeRun } from './synthetic-run.js';

const widthOf = (line: string) => line.length + (line.match(/\p{Script=Han}/gu)?.length ?? 0);

function withCategory(category: string) {
  const run = syntheticRun();
  run.info.tasks[0].category = category;
  return analyse(run);
}

describe('the terminal', () => {
  test.each([
    ['eight routes with gaps', analyse(syntheticRun({ routes: EIGHT, seeds: 5, errors: 0.1, missing: 0.1 }))],
    [
      'long model names',
      analyse(syntheticRun({ routes: EIGHT, models: ['a/'.repeat(90), '通义千问'.repeat(30)] })),
    ],
    ['a long Chinese category', withCategory('订单管理'.repeat(20))],
  ])('%s fit 100 columns, with nothing cut', (_, analysis) => {
    // A command is left unwrapped, to be copied.
    const text = renderTerminal(analysis).replace(/^routebench run .*/gm, '');
    expect(Math.max(...text.split('\n').map(widthOf))).toBeLessThanOrEqual(100);
    expect(text).not.toContain('…');
    for (const table of text.match(/┌[^┘]*┘/g)!) expect(new Set(table.split('\n').map(widthOf)).size).toBe(1);
  });

  test('a name cannot drive the terminal', () => {
    expect(plain('a\x1b[2J\x1b]0;title\x07b\r\x9b\u202e\n\t中')).toBe('ab\n\t中');
    expect(renderTerminal(withCategory('a\x1b[2Jb\nc'))).toContain('│ ab c ');
  });

  test('an unknown cost is not shown as zero', () => {
    const edit = ({ route }) => (route === 'text' ? { cost: null } : undefined);
    expect(renderTerminal(analyse(syntheticRun({ edit })))).toMatch(/text +unknown +unknown +unknown/);
  });
});

test("no output shows a mock's reading time, and each says what a mock run means", () => {
  const run = syntheticRun({ kind: 'mock', edit: ({ ms }) => ({ ms: { ...ms, model: 777_000 } }) });
  const analysis = analyse(run);
  for (const text of [renderTerminal(analysis), renderMarkdown(analysis), summaryCsv(analysis)]) {
    expect(text).toContain('Mock run: success is whether');
    expect(text).not.toMatch(/777(s|000)/);
  }
  expect(episodesCsv(run)).not.toContain('777000');
  expect(renderTerminal(analysis)).toContain('~3,391');
});

test('rounding never makes "none" or "all" of some', () => {
  expect([0, 0.001, 0.999, 1].map(percent)).toEqual(['0%', '<1%', '>99%', '100%']);
  expect(
    money([
      { amount: 0.0000123, currency: 'USD' },
      { amount: 1234.5, currency: 'CNY' },
    ]),
  ).toBe('$0.0000123 + CN¥1,234.50');
});

test('markup stays text in Markdown', () => {
  expect(renderMarkdown(withCategory('<b>|[a](b)\n*c*'))).toContain('| \\<b\\>\\|\\[a\\](b) \\*c\\* |');
});

test.each([
  ['=1+1', "'=1+1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['-2+3', "'-2+3"],
  ['a\n=b', '"a\n=b"'],
  ['a;=b', '"a;=b"'],
  ['订单 "七", 八', '"订单 ""七"", 八"'],
])('the answer %j is one text cell in Excel', (answer, cell) => {
  const text = episodesCsv(syntheticRun({ tasks: 1, edit: () => ({ answer }) }));
  expect(text).toMatch(/^\ufefftask,.*trace\r\n/);
  expect(text).toContain(`,${cell},`);
});

test('every report is rebuilt from the records, the same each time', async () => {
  const path = scratch();
  const read = () =>
    ['summary.csv', 'episodes.csv', 'summary.md', 'report.html'].map((name) =>
      readFileSync(path(name), 'utf8'),
    );
  const { analysis } = await writeReports(writeRun(path(), syntheticRun({ tasks: 4 })));
  const first = read();
  expect(first.slice(0, 2).map((text) => text.trim().split('\r\n').length)).toEqual([1 + 3, 1 + 12]);
  expect(first[2]).toContain(analysis.verdict.headline);
  await writeReports(path());
  expect(read()).toEqual(first);
});
