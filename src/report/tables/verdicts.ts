import type { Analysis } from '../analysis/analysis.js';
import type { Verdict } from '../analysis/verdict.js';

export type ShownVerdict = Pick<Verdict, 'headline' | 'reasons' | 'command'>;

/** A run's verdicts as every output shows them. When there are two, each headline says which tasks it is about. */
export function shownVerdicts({ verdict, verdictOnTheseTasks: these }: Analysis): ShownVerdict[] {
  if (!these) return [verdict];
  // Reasons that the first verdict has given are not repeated.
  const reasons = verdict.reasons.filter((reason) => !these.reasons.includes(reason));
  return [
    { ...these, headline: `${these.scope} — ${these.headline}` },
    { ...verdict, reasons, headline: `On other tasks like these — ${verdict.headline}` },
  ];
}
