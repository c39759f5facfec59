import type { Run } from '../../records/run.js';
import type { Trace } from '../../records/trace.js';
import type { Analysis } from '../analysis.js';

/** What report.html holds. The traces lie beside it. */
export interface ReportData extends Pick<Run, 'info' | 'episodes'> {
  analysis: Analysis;
}

export const DATA_ID = 'report-data';

/** A trace, or why there is none. */
export type TraceEntry = Trace | { problem: string };

/**
 * A page opened from disk may load scripts but not read files, so traces are packed into scripts.
 * Each adds its entries to this global, by `Episode.trace`.
 */
export const PACK_GLOBAL = 'routebenchTraces';
export const PACK_FOLDER = 'report-traces';
export const PACK_SIZE = 48;

/** The pack that holds the trace of `episodes[index]`, relative to the run folder. */
export function packFile(index: number): string {
  return `${PACK_FOLDER}/${Math.floor(index / PACK_SIZE)}.js`;
}
