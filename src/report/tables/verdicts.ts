import type { Analysis } from '../analysis/analysis.js';

export interface ShownVerdict extends Pick<
  Analysis['verdict'],
  'headline' | 'atVolume' | 'reasons' | 'command'
> {
  /** Which tasks it is about. Only a run with two verdicts says so. */
  scope?: string;
}

/** A run's verdicts as every output shows them. */
export function shownVerdicts({ verdict, verdictOnTheseTasks: these }: Analysis): ShownVerdict[] {
  // The same advice is given once, with the evidence that assumes less.
  if (!these || (verdict.choice !== null && verdict.headline === these.headline)) return [verdict];
  // What the first verdict has said is not repeated.
  const reasons = verdict.reasons.filter((reason) => !these.reasons.includes(reason));
  const atVolume = verdict.atVolume === these.atVolume ? '' : verdict.atVolume;
  return [these, { ...verdict, reasons, atVolume, scope: 'On other tasks like these' }];
}

export const scopedHeadline = ({ scope, headline }: ShownVerdict): string =>
  scope ? `${scope} — ${headline}` : headline;
