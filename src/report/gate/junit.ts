import { NEEDS_MODEL } from '../format.js';
import { plainLine } from '../../base/plain-text.js';
import { ALL_ROUTES } from './checks.js';
import type { Comparison } from './compare.js';
import type { Finding } from './differences.js';

interface JunitCase {
  name: string;
  result: Finding['level'] | 'pass' | 'skipped';
  text: string;
}

const TAGS = {
  pass: 'system-out',
  note: 'system-out',
  regression: 'failure',
  unjudged: 'error',
  skipped: 'skipped',
};

/** XML cannot hold lone surrogates, U+FFFE or U+FFFF, even escaped. */
const xml = (text: string): string =>
  plainLine(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function totals(cases: JunitCase[]): string {
  const countOf = (result: JunitCase['result']): number => cases.filter((c) => c.result === result).length;
  const skipped = countOf('skipped') > 0 ? ` skipped="${countOf('skipped')}"` : '';
  return `tests="${cases.length}" failures="${countOf('regression')}" errors="${countOf('unjudged')}"${skipped}`;
}

function suite(name: string, cases: JunitCase[]): string {
  const lines = cases.map((test) => {
    const tag = TAGS[test.result];
    const message = tag === 'system-out' ? '' : ` message="${xml(test.text)}"`;
    const body = `<${tag}${message}>${xml(test.text)}</${tag}>`;
    return `    <testcase classname="${xml(name)}" name="${xml(test.name)}">${body}</testcase>`;
  });
  return [`  <testsuite name="${xml(name)}" ${totals(cases)}>`, ...lines, '  </testsuite>'].join('\n');
}

/** A suite for each column. There is a failure exactly when the gate exits 1, and an error for whatever is not judged. */
export function comparisonJunit({
  columns,
  checks,
  differences,
  method,
  headline,
  meaning,
  routesNeedModel,
}: Comparison): string {
  const checksOf = (label: string): JunitCase[] =>
    checks.filter(({ column }) => column === label).map((check) => ({ ...check, name: check.measure }));
  const overall: JunitCase[] = [
    { name: 'summary', result: 'pass', text: `${headline} ${meaning ?? ''}`.trim() },
    ...checksOf(ALL_ROUTES),
    ...differences.map(({ level, text }, index): JunitCase => {
      return { name: `difference ${index + 1}`, result: level, text };
    }),
  ];
  const suites = columns.map(({ label, tasks }): [string, JunitCase[]] => [
    label,
    [
      ...checksOf(label),
      // One task's flip means nothing on a real run, so tasks are test cases only on a mock or replay.
      ...(method === 'exact' ? tasks : []).map(({ task, episodes, lost }): JunitCase => ({
        name: `task ${task}`,
        result: lost > 0 ? 'regression' : 'pass',
        text: `${lost} of ${episodes} passed in the baseline and failed in this run.`,
      })),
    ],
  ]);
  for (const route of routesNeedModel)
    suites.push([route, [{ name: 'success', result: 'skipped', text: `${route} ${NEEDS_MODEL}.` }]]);
  suites.unshift(['comparison', overall]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="routebench" ${totals(suites.flatMap(([, cases]) => cases))}>`,
    ...suites.map(([name, cases]) => suite(name, cases)),
    '</testsuites>\n',
  ].join('\n');
}
