import type { Episode } from '../../records/episode.js';
import { FILES } from '../../records/files.js';
import type { RunInfo } from '../../records/run.js';
import type { Analysis } from '../analysis/analysis.js';

/** The few fields of an episode that the grid needs. `column` is an index into `Analysis.columns`. */
export type EpisodeResult = [
  task: string,
  seed: number,
  repeat: number,
  column: number,
  outcome: Episode['outcome'],
  reason: Episode['reason'] | null,
];

/** What report.html holds. The traces lie beside it. */
export interface ReportData {
  info: RunInfo;
  analysis: Analysis;
  results: EpisodeResult[];
  /**
   * The whole records in the same order, as gzipped JSON in base64. As plain JSON they would be most of the file and of
   * the time that it takes to open, and only the viewer needs them.
   */
  packedEpisodes: string;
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
