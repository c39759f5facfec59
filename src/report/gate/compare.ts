import { EXIT, UsageError } from '../../base/errors.js';
import type { RunInfo } from '../../records/run.js';
import { meaningOf } from '../analysis/analysis.js';
import type { Baseline } from './baseline.js';
import { changeOf, type ColumnChange, matchColumns } from './change.js';
import { type GateCheck, exactSuccessChecks, growthChecks, testedSuccessChecks } from './checks.js';
import { differencesOf, type Finding } from './differences.js';
import { describeSensitivity } from './sensitivity.js';

/** Tolerances are shares: 0.05 is 5%. */
export interface GateRules {
  tokenTolerance: number;
  /** Latency gates only when this is set. */
  latencyTolerance?: number;
  /** Whether removed or changed tasks, routes and models are only noted. */
  allowChanges?: boolean;
}

export interface Comparison {
  verdict: 'pass' | 'regression' | 'incomplete';
  exitCode: number;
  /** `exact` fails on any lost task; `paired-test` allows for a real model's noise. */
  method: 'exact' | 'paired-test';
  headline: string;
  /** What the verdict rests on, and what to do about it. */
  reasons: string[];
  /** What a mock or replay run means. */
  meaning: string | null;
  tokensEstimated: boolean;
  /** How the runs differ, other than in their results. */
  differences: Finding[];
  checks: GateCheck[];
  columns: ColumnChange[];
  /** The new run's routes that the mock cannot read. */
  routesNeedModel: string[];
}

export function checkKinds(base: Baseline, kind: RunInfo['kind']): void {
  if ((base.kind === 'mock') !== (kind === 'mock'))
    throw new UsageError(
      `A ${kind} run cannot be judged against a ${base.kind} baseline; use a baseline of a ${kind} run.`,
    );
}

export function checkTimes(run: Baseline, { latencyTolerance }: GateRules): void {
  if (latencyTolerance !== undefined && run.episodes.some(({ ms }) => ms === undefined))
    throw new UsageError(
      'The baseline holds no times; save it again with --latency-tolerance, or drop that flag.',
    );
}

/** Failed checks and differences, the most severe first. */
export function findingsOf({ checks, differences }: Pick<Comparison, 'checks' | 'differences'>): Finding[] {
  const all = [
    ...checks.flatMap(({ result, text }) => (result === 'pass' ? [] : { level: result, text })),
    ...differences,
  ];
  return ['regression', 'unjudged', 'note'].flatMap((level) =>
    all.filter((finding) => finding.level === level),
  );
}

export function compare(base: Baseline, next: Baseline, rules: GateRules): Comparison {
  checkKinds(base, next.kind);
  for (const run of [base, next]) checkTimes(run, rules);
  const noisy = next.kind === 'real';
  const matched = matchColumns(base, next);
  const columns = matched.map(changeOf);
  const checks = [
    ...(noisy ? testedSuccessChecks(matched) : exactSuccessChecks(matched)),
    ...growthChecks(matched, 'tokens', rules.tokenTolerance, noisy),
    ...(rules.latencyTolerance === undefined
      ? []
      : growthChecks(matched, 'latency', rules.latencyTolerance, true)),
  ];
  const differences = differencesOf(base, next, rules.allowChanges ?? false);
  const blocking = (findings: Finding[]): number =>
    findings.filter(({ level }) => level === 'unjudged').length;
  const allowable = blocking(differences) > blocking(differencesOf(base, next, true));
  if (columns.length === 0) differences.push({ level: 'unjudged', text: 'The two share no scored episode.' });

  const mostSevere = findingsOf({ checks, differences })[0]?.level;
  const verdict =
    mostSevere === 'regression' ? mostSevere : mostSevere === 'unjudged' ? 'incomplete' : 'pass';
  const headlines = {
    regression: 'Regression: this run is worse than the baseline.',
    incomplete: 'Not a pass: the comparison is incomplete.',
    pass: `No regression ${noisy ? 'shown' : 'found'}${mostSevere ? ', but see the notes' : ''}.`,
  };
  return {
    verdict,
    exitCode: verdict === 'pass' ? EXIT.done : EXIT[verdict],
    method: noisy ? 'paired-test' : 'exact',
    headline: headlines[verdict],
    reasons: [
      ...(noisy && verdict !== 'regression' ? describeSensitivity(matched) : []),
      allowable &&
        'If the changes are meant, save a new baseline, or pass --allow-changes to judge what both share.',
    ].filter((reason) => reason !== false),
    meaning: meaningOf(next.kind, next.match),
    tokensEstimated: base.tokensEstimated || next.tokensEstimated,
    differences,
    checks,
    columns,
    routesNeedModel: next.routesNeedModel ?? [],
  };
}
