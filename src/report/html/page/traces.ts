import type { Episode } from '../../../records/episode.js';
import { type Trace, traceSchema } from '../../../records/trace.js';
import { PACK_GLOBAL, type PackedTraces, packFile } from '../data.js';

/** A trace, or why there is none. */
export type LoadedTrace = Trace | { problem: string };
type Pack = Map<string, LoadedTrace>;

function parseTrace(name: string, bytes: ArrayBuffer): LoadedTrace {
  try {
    return traceSchema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return { problem: `${name}/trace.json is ${bytes.byteLength > 0 ? 'damaged' : 'missing or empty'}.` };
  }
}

function gunzip(base64: string): Response {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')));
}

async function unpack({ sizes, base64 }: PackedTraces): Promise<Pack> {
  const bytes = await gunzip(base64).arrayBuffer();
  let offset = 0;
  return new Map(
    sizes.map(([name, size]) => [name, parseTrace(name, bytes.slice(offset, (offset += size)))]),
  );
}

/** Loads episodes and their traces when they are first asked for, and calls `onLoad` when more have arrived. */
export class TraceStore {
  private readonly received = new Map<string, Promise<Pack>>();
  private readonly packs = new Map<string, Pack | 'loading'>();
  private episodes: Episode[] | undefined;

  constructor(
    private readonly packedEpisodes: string,
    private readonly onLoad: () => void,
  ) {
    Object.assign(window, {
      [PACK_GLOBAL]: (packed: PackedTraces) => this.received.set(packed.file, unpack(packed)),
    });
  }

  /** Undefined while it loads. */
  episode(index: number): Episode | undefined {
    if (!this.episodes) void this.loadEpisodes();
    return this.episodes?.[index];
  }

  /** Undefined while it loads. */
  trace(index: number): LoadedTrace | undefined {
    const episode = this.episode(index);
    const file = packFile(index);
    const pack = this.packs.get(file);
    if (!pack) void this.loadPack(file);
    if (!episode || !pack || pack === 'loading') return undefined;
    const problem = `${file} is missing or damaged. Keep report.html in its run folder, or rebuild it with "routebench report".`;
    return pack.get(episode.trace) ?? { problem };
  }

  private async loadEpisodes(): Promise<void> {
    this.episodes = [];
    this.episodes = (await gunzip(this.packedEpisodes).json()) as Episode[];
    this.onLoad();
  }

  private async loadPack(file: string): Promise<void> {
    this.packs.set(file, 'loading');
    await new Promise((ended) => {
      const script = document.createElement('script');
      document.head.append(Object.assign(script, { src: file, onload: ended, onerror: ended }));
    });
    const pack = await this.received.get(file)?.catch(() => undefined);
    this.packs.set(file, pack ?? new Map<string, LoadedTrace>());
    this.onLoad();
  }
}
