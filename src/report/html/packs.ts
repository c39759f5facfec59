// Writes the scripts from which report.html loads traces. Users delete `traces/` to save space, which leaves these
// packs as the last copy of every step, so a trace whose file is gone is carried over from the packs already there.
import { readdirSync, readFileSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync, gzip } from 'node:zlib';
import type { Episode } from '../../records/episode.js';
import { FILES, TRACE_FILE } from '../../records/files.js';
import { PACK_GLOBAL, PACK_SIZE, packFile, type PackedTraces } from './data.js';

/** Gives the bytes of the trace that an `Episode.trace` names, or none. */
type TraceReader = (trace: string) => Buffer;

const NO_BYTES = Buffer.alloc(0);

function readTraceFile(folder: string, trace: string): Buffer {
  try {
    return readFileSync(join(folder, trace, TRACE_FILE));
  } catch {
    return NO_BYTES;
  }
}

/** A damaged pack holds nothing. */
function readPack(path: string): Map<string, Buffer> {
  try {
    const script = readFileSync(path, 'utf8');
    const json = script.slice(script.indexOf('(') + 1, script.lastIndexOf(')'));
    const { sizes, base64 } = JSON.parse(json) as PackedTraces;
    const bytes = gunzipSync(Buffer.from(base64, 'base64'));
    let offset = 0;
    return new Map(sizes.map(([trace, size]) => [trace, bytes.subarray(offset, (offset += size))]));
  } catch {
    return new Map();
  }
}

/** Looks traces up by name, since a resumed run moves them between packs. One pack is in memory at a time. */
function packedTraceReader(folder: string): TraceReader {
  const paths = new Map<string, string>();
  for (const name of readdirSync(join(folder, FILES.packs))) {
    const path = join(folder, FILES.packs, name);
    if (name.endsWith('.js')) for (const trace of readPack(path).keys()) paths.set(trace, path);
  }
  let open = new Map<string, Buffer>();
  return (trace) => {
    const path = paths.get(trace);
    if (path && !open.has(trace)) open = readPack(path);
    return open.get(trace) ?? NO_BYTES;
  };
}

async function packScript(episodes: Episode[], first: number, read: TraceReader): Promise<string> {
  const own = episodes.slice(first, first + PACK_SIZE);
  // Parsing every trace would be most of the report's time, so the page parses the few that are opened.
  const traces = own.map(({ trace }) => read(trace));
  const gzipped = await promisify(gzip)(Buffer.concat(traces), { level: 1, chunkSize: 1 << 18 });
  const pack: PackedTraces = {
    file: packFile(first),
    sizes: own.map(({ trace }, index) => [trace, traces[index]!.length]),
    base64: gzipped.toString('base64'),
  };
  return `${PACK_GLOBAL}(${JSON.stringify(pack)});\n`;
}

/** A trace that is found nowhere is packed as empty, and the page says so in its place. */
export async function writeTracePacks(folder: string, episodes: Episode[]): Promise<void> {
  await mkdir(join(folder, FILES.packs), { recursive: true });
  let readPacked: TraceReader | undefined;
  const read: TraceReader = (trace) => {
    const bytes = readTraceFile(folder, trace);
    return bytes.length > 0 ? bytes : (readPacked ??= packedTraceReader(folder))(trace);
  };
  const paths: string[] = [];
  const writeEveryOther = async (start: number): Promise<void> => {
    for (let first = start; first < episodes.length; first += 2 * PACK_SIZE) {
      const path = join(folder, packFile(first));
      await writeFile(`${path}.new`, await packScript(episodes, first, read));
      paths.push(path);
    }
  };
  // Two at a time, so that one pack is read while another is compressed.
  await Promise.all([writeEveryOther(0), writeEveryOther(PACK_SIZE)]);
  // The old packs are replaced only once nothing more is needed from them.
  for (const path of paths) await rename(`${path}.new`, path);
}
