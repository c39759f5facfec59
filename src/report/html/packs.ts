import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../errors.js';
import type { Episode } from '../../records/episode.js';
import { FILES, readTrace } from '../../records/folder.js';
import { PACK_FOLDER, PACK_GLOBAL, PACK_SIZE, packFile, type TraceEntry } from './data.js';

function entryOf(folder: string, episode: Episode): TraceEntry {
  const path = join(folder, episode.trace, FILES.trace);
  const name = `${episode.trace}/${FILES.trace}`;
  if (!existsSync(path)) return { problem: `${name} is missing.` };
  try {
    return readTrace(folder, episode);
  } catch (error) {
    // Reports are passed around, so they name files from the run folder down.
    return { problem: messageOf(error).replaceAll(path, () => name) };
  }
}

/** Writes the scripts from which the report loads traces on demand. */
export function writeTracePacks(folder: string, episodes: Episode[]): void {
  mkdirSync(join(folder, PACK_FOLDER), { recursive: true });
  for (let first = 0; first < episodes.length; first += PACK_SIZE) {
    const entries = episodes
      .slice(first, first + PACK_SIZE)
      .map((episode) => [episode.trace, entryOf(folder, episode)]);
    writeFileSync(join(folder, packFile(first)), `${PACK_GLOBAL}(${JSON.stringify(entries)});\n`);
  }
}
