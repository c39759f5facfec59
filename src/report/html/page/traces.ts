import type { Episode } from '../../../records/episode.js';
import { PACK_GLOBAL, packFile, type TraceEntry } from '../data.js';

/** Loads traces when they are first asked for, and calls `onLoad` when more have arrived. */
export class TraceStore {
  private readonly entries = new Map<string, TraceEntry>();
  private readonly packs = new Map<string, 'loading' | 'ended'>();

  constructor(
    private readonly episodes: Episode[],
    private readonly onLoad: () => void,
  ) {
    const receive = (pack: [string, TraceEntry][]): void =>
      pack.forEach(([name, entry]) => this.entries.set(name, entry));
    Object.assign(window, { [PACK_GLOBAL]: receive });
  }

  /** Undefined while it loads. */
  get(episode: Episode): TraceEntry | undefined {
    const file = packFile(this.episodes.indexOf(episode));
    if (!this.packs.has(file)) this.load(file);
    if (this.packs.get(file) === 'loading') return undefined;
    return (
      this.entries.get(episode.trace) ?? {
        problem: `${file} is missing or damaged. Keep report.html in its run folder, or rebuild it with "routebench report".`,
      }
    );
  }

  private load(file: string): void {
    this.packs.set(file, 'loading');
    const script = Object.assign(document.createElement('script'), { src: file });
    script.onload = script.onerror = () => {
      this.packs.set(file, 'ended');
      this.onLoad();
    };
    document.head.append(script);
  }
}
