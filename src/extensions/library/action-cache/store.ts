// The cache's file is a log: one line an entry, added in one write, so processes need no lock.
// If two lines have the same key, the later one wins.
import { appendFileSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { writeFileAtomic } from '../../../base/files.js';
import { parseJson } from '../../../base/values.js';
import { messageOf, UsageError } from '../../../base/errors.js';
import { type CacheEntry, entrySchema, CACHE_FORMAT } from './entry.js';

const HEAD = /^\{"routebenchCache":(\d+),"key":"([\w-]+)"/;
const OPENING = '{"routebenchCache":';
/** The log is written afresh once it holds this many more lines than entries. */
const MAX_DEAD_LINES = 500;

export class CacheStore {
  /** Each entry as its line. */
  private readonly lines = new Map<string, string>();
  private readonly file?: string;
  private version = '';
  private dead = 0;

  constructor(file?: string) {
    this.file = file && resolve(file);
  }

  get(key: string): CacheEntry | undefined {
    this.refresh();
    // An entry that was damaged is only a miss.
    return entrySchema.safeParse(parseJson(this.lines.get(key) ?? '')).data;
  }

  /** The action has been made by now, so a file that cannot be written must not make it look failed. */
  set(key: string, entry: CacheEntry): void {
    const line = JSON.stringify({ routebenchCache: CACHE_FORMAT, key, ...entry });
    if (this.lines.get(key) === line) return;
    this.lines.set(key, line);
    if (!this.file) return;
    try {
      // The first line break closes any line that a crash left unfinished.
      appendFileSync(this.file, `\n${line}\n`);
      if (this.dead > MAX_DEAD_LINES) this.compact(this.file);
    } catch (error) {
      process.emitWarning(`Cannot write the action cache ${this.file}: ${messageOf(error)}.`);
    }
  }

  /** An entry that another process adds at this very moment is lost, which costs it one miss. */
  private compact(file: string): void {
    this.refresh();
    writeFileAtomic(file, `${[...this.lines.values()].join('\n')}\n`, { mode: 0o600 });
  }

  private refresh(): void {
    const text = this.readIfChanged();
    if (text === undefined) return;
    const lines = text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    const [first] = lines;
    if (first && !OPENING.startsWith(first.slice(0, OPENING.length)))
      throw this.unusable('it is some other file');
    this.lines.clear();
    for (const line of lines) {
      const [, format, key] = HEAD.exec(line) ?? [];
      if (format && Number(format) !== CACHE_FORMAT)
        throw this.unusable(`its format is ${format}, and this release reads ${CACHE_FORMAT}`);
      if (key && line.endsWith('}}')) this.lines.set(key, line);
    }
    this.dead = lines.length - this.lines.size;
  }

  private readIfChanged(): string | undefined {
    if (!this.file) return undefined;
    try {
      if (!statSync(this.file, { throwIfNoEntry: false })) {
        mkdirSync(dirname(this.file), { recursive: true });
        appendFileSync(this.file, '', { mode: 0o600 });
      }
      const { ino, size, mtimeMs } = statSync(this.file);
      if (this.version === (this.version = `${ino} ${size} ${mtimeMs}`)) return undefined;
      return readFileSync(this.file, 'utf8');
    } catch (error) {
      throw this.unusable(messageOf(error));
    }
  }

  private unusable(why: string): UsageError {
    this.version = '';
    return new UsageError(`Cannot use ${this.file} as the action cache (${why}); name another file.`);
  }
}
