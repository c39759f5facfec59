import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { packageRoot, readBundle } from '../../base/paths.js';
import { FILES } from '../../records/files.js';
import type { Run } from '../../records/run.js';
import type { Analysis } from '../analysis/analysis.js';
import { DATA_ID, type ReportData } from './data.js';
import { writeTracePacks } from './packs.js';

function reportData({ info, episodes }: Run, analysis: Analysis): ReportData {
  return {
    info,
    analysis,
    results: episodes.map(({ task, seed, repeat, route, model, outcome, reason }) => {
      const column = analysis.columns.findIndex((each) => each.route === route && each.model === model);
      return [task, seed, repeat, column, outcome, reason ?? null];
    }),
    packedEpisodes: gzipSync(JSON.stringify(episodes), { level: 1 }).toString('base64'),
  };
}

/** Writes `report.html`, and the packs of traces that it loads when a task is opened. */
export async function writeHtmlReport(folder: string, run: Run, analysis: Analysis): Promise<void> {
  const script = readBundle('report');
  const styles = await readFile(join(packageRoot, 'dist', 'bundles', 'report.css'), 'utf8');
  const hash = createHash('sha256').update(script).digest('base64');
  // Only our script and the files beside the report may load, whatever the records hold.
  const policy = `default-src 'none'; script-src 'sha256-${hash}' 'self' file:; img-src 'self' file: data:; style-src 'unsafe-inline'`;
  await writeTracePacks(folder, run.episodes);
  await writeFile(
    join(folder, FILES.report),
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>routebench report</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
</head>
<body>
<noscript>This report needs JavaScript. The same figures are in summary.md.</noscript>
<script type="application/json" id="${DATA_ID}">${JSON.stringify(reportData(run, analysis)).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`,
  );
}
