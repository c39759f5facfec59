import { join } from 'node:path';
import { FILES } from '../records/files.js';
import { readRun } from '../records/folder.js';
import type { Run } from '../records/run.js';
import { analyse, type Analysis } from './analysis/analysis.js';
import { episodesCsv, summaryCsv } from './formats/csv.js';
import { writeHtmlReport } from './html/write.js';
import { renderMarkdown } from './formats/markdown.js';
import { writeOutput } from './formats/output-file.js';

/** Rebuilds every table and report in a run folder from its records. */
export async function writeReports(folder: string): Promise<{ run: Run; analysis: Analysis }> {
  const run = readRun(folder);
  const analysis = analyse(run);
  writeOutput(join(folder, FILES.summaryMarkdown), renderMarkdown(analysis));
  writeOutput(join(folder, FILES.summaryCsv), summaryCsv(analysis));
  writeOutput(join(folder, FILES.episodesCsv), episodesCsv(run));
  await writeHtmlReport(folder, run, analysis);
  return { run, analysis };
}
