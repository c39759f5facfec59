import { readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Episode } from '../../records/episode.js';
import { FILES, TRACE_FILE } from '../../records/files.js';
import { PACK_GLOBAL, PACK_SIZE, packFile, type PackedTraces } from './data.js';

/** A trace that cannot be read is packed as empty, and the page says so in its place. */
function bytesOf(folder: string, { trace }: Episode): Buffer {
  try {
    return readFileSync(join(folder, trace, TRACE_FILE));
  } catch {
    return Buffer.alloc(0);
  }
}

async function writePack(folder: string, episodes: Episode[], first: number): Promise<void> {
  const own = episodes.slice(first, first + PACK_SIZE);
  // Parsing every trace would be most of the report's time, so the page parses the few that are opened.
  const traces = own.map((episode) => bytesOf(folder, episode));
  const gzipped = await promisify(gzip)(Buffer.concat(traces), { level: 1, chunkSize: 1 << 18 });
  const pack: PackedTraces = {
    file: packFile(first),
    sizes: own.map(({ trace }, index) => [trace, traces[index]!.length]),
    base64: gzipped.toString('base64'),
  };
  await writeFile(join(folder, pack.file), `${PACK_GLOBAL}(${JSON.stringify(pack)});\n`);
}

/** Writes the scripts from which the report loads traces on demand. */
export async function writeTracePacks(folder: string, episodes: Episode[]): Promise<void> {
  await mkdir(join(folder, FILES.packs), { recursive: true });
  const lane = async (start: number): Promise<void> => {
    for (let first = start; first < episodes.length; first += 2 * PACK_SIZE)
      await writePack(folder, episodes, first);
  };
  // With two lanes, one pack is read while another is compressed.
  await Promise.all([lane(0), lane(PACK_SIZE)]);
}
