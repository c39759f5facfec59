import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { FILES } from '../../records/files.js';
import { readJournal } from '../../records/folder.js';
import type { RunInfo } from '../../records/run.js';
import type { RunFlags } from '../run.js';

/** Where the run goes. It never overwrites another run, or a file of the user's that has one of our names. */
export function chooseFolder({ out, resume, dryRun }: RunFlags, { startedAt }: RunInfo): string {
  if (resume !== undefined) {
    if (out === undefined || resolve(out) === resolve(resume)) return resume;
    throw new UsageError('A resumed run stays in its own folder; leave out --out.');
  }
  const folder = out ?? join('results', 'runs', startedAt.replace(/[:.]/g, '-').replace('Z', ''));
  if (readJournal(folder).length > 0 || existsSync(join(folder, FILES.replies)))
    throw new UsageError(`${folder} already holds a run; choose another --out, or finish it with --resume.`);
  const theirs = Object.values(FILES).find((name) => existsSync(join(folder, name)));
  if (theirs && !existsSync(join(folder, FILES.journal)))
    throw new UsageError(`${join(folder, theirs)} would be overwritten; choose another --out.`);
  // All that can be left is a start that failed its probes, whose bill is not this run's.
  if (!dryRun && existsSync(join(folder, FILES.journal)))
    rmSync(join(folder, FILES.spending), { force: true });
  return folder;
}
