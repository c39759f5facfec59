import { groupBy, sum } from '../../base/values.js';
import { byColumn } from '../analysis/columns.js';
import type { BaselineEpisode } from './baseline.js';
import { NEEDS_MODEL } from '../format.js';
import { plainLine } from '../../base/plain-text.js';
import { ALL_ROUTES } from './checks.js';
import type { Comparison } from './compare.js';
import type { Finding } from './differences.js';

interface JunitCase {
  name: string;
  result: Finding['level'] | 'pass' | 'skipped';
  text: string;
  /** The time of the episodes that it stands for. A check plays none of its own. */
  ms?: number;
}

interface JunitSuite {
  name: string;
  cases: JunitCase[];
  ms?: number;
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

/** Some readers show NaN where an element has no time. */
const time = (ms = 0): string => `time="${(ms / 1000).toFixed(3)}"`;
const msOf = (timed: { ms?: number }[]): number => sum(timed, ({ ms }) => ms ?? 0);
const countOf = (cases: JunitCase[], result: JunitCase['result']): number =>
  cases.filter((test) => test.result === result).length;

/** Without `skipped`, which Jenkins's schema allows on a suite and not on the root. */
function totals(cases: JunitCase[]): string {
  return `tests="${cases.length}" failures="${countOf(cases, 'regression')}" errors="${countOf(cases, 'unjudged')}"`;
}

function suite({ name, cases, ms }: JunitSuite): string {
  const lines = cases.map((test) => {
    const tag = TAGS[test.result];
    const message = tag === 'system-out' ? '' : ` message="${xml(test.text)}"`;
    const body = `<${tag}${message}>${xml(test.text)}</${tag}>`;
    return `    <testcase classname="${xml(name)}" name="${xml(test.name)}" ${time(test.ms)}>${body}</testcase>`;
  });
  const figures = `${totals(cases)} skipped="${countOf(cases, 'skipped')}" ${time(ms)}`;
  return [`  <testsuite name="${xml(name)}" ${figures}>`, ...lines, '  </testsuite>'].join('\n');
}

/**
 * A suite for each column. There is a failure exactly when the gate exits 1, and an error for whatever is not judged.
 * The times are those of `played`, the new run's episodes.
 */
export function comparisonJunit(
  { columns, checks, differences, method, headline, meaning, routesNeedModel }: Comparison,
  played: BaselineEpisode[] = [],
): string {
  const checksOf = (label: string): JunitCase[] =>
    checks.filter(({ column }) => column === label).map((check) => ({ ...check, name: check.measure }));
  const overall: JunitCase[] = [
    { name: 'summary', result: 'pass', text: `${headline} ${meaning ?? ''}`.trim() },
    ...checksOf(ALL_ROUTES),
    ...differences.map(({ level, text }, index): JunitCase => {
      return { name: `difference ${index + 1}`, result: level, text };
    }),
  ];
  const playedIn = byColumn(played);
  const suites = columns.map((column): JunitSuite => {
    const byTask = groupBy(playedIn(column), ({ task }) => task);
    // One task's flip means nothing on a real run, so tasks are test cases only on a mock or replay.
    const tasks = (method === 'exact' ? column.tasks : []).map(({ task, episodes, lost }): JunitCase => ({
      name: `task ${task}`,
      result: lost > 0 ? 'regression' : 'pass',
      text: `${lost} of ${episodes} passed in the baseline and failed in this run.`,
      ms: msOf(byTask.get(task) ?? []),
    }));
    return { name: column.label, cases: [...checksOf(column.label), ...tasks], ms: msOf(playedIn(column)) };
  });
  for (const route of routesNeedModel)
    suites.push({
      name: route,
      cases: [{ name: 'success', result: 'skipped', text: `${route} ${NEEDS_MODEL}.` }],
    });
  suites.unshift({ name: 'comparison', cases: overall });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="routebench" ${totals(suites.flatMap(({ cases }) => cases))} ${time(msOf(suites))}>`,
    ...suites.map(suite),
    '</testsuites>\n',
  ].join('\n');
}
