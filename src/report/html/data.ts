import { FILES } from '../../records/files.js';
import type { Run } from '../../records/run.js';
import type { Analysis } from '../analysis/analysis.js';

/** What report.html holds. The traces lie beside it. */
export interface ReportData extends Pick<Run, 'info' | 'episodes'> {
  analysis: Analysis;
}

export const DATA_ID = 'report-data';

/** Some trace files, concatenated and gzipped. `sizes` gives each one's `Episode.trace` and its length in bytes. */
export interface PackedTraces {
  file: string;
  sizes: [string, number][];
  base64: string;
}

/** A page opened from disk may load scripts but not read files, so each pack is a script that calls this global. */
export const PACK_GLOBAL = 'routebenchTraces';
export const PACK_SIZE = 48;

/** The pack that holds the trace of `episodes[index]`, relative to the run folder. */
export function packFile(index: number): string {
  return `${FILES.packs}/${Math.floor(index / PACK_SIZE)}.js`;
}
