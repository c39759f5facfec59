import { join } from 'node:path';
import { FILES } from '../records/files.js';
import { readRun, updateRunInfo } from '../records/folder.js';
import type { Run, Stop } from '../records/run.js';
import { analyse, type Analysis } from './analysis/analysis.js';
import { unfinishedOf } from './analysis/unfinished.js';
import { episodesCsv, summaryCsv } from './formats/csv.js';
import { renderMarkdown } from './formats/markdown.js';
import { writeOutput } from './formats/output-file.js';
import { writeHtmlReport } from './html/write.js';

export interface ReportOptions {
  /** How the run has just ended. If it is unfinished, this is stored in its folder for later reports. */
  stop?: Stop;
  /** The path that the reports name, if the folder is about to be moved there. */
  finalFolder?: string;
}

/** Rebuilds every table and report in a run folder from its records. */
export async function writeReports(
  folder: string,
  { stop, finalFolder = folder }: ReportOptions = {},
): Promise<{ run: Run; analysis: Analysis }> {
  const run = readRun(folder);
  if (stop && unfinishedOf(run, folder)) run.info = updateRunInfo(folder, { stopped: stop });
  const analysis = analyse(run, finalFolder);
  writeOutput(join(folder, FILES.summaryMarkdown), renderMarkdown(analysis));
  writeOutput(join(folder, FILES.summaryCsv), summaryCsv(analysis));
  writeOutput(join(folder, FILES.episodesCsv), episodesCsv(run));
  await writeHtmlReport(folder, run, analysis);
  return { run, analysis };
}
