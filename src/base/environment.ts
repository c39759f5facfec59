import { readText } from './files.js';
import { parse } from 'dotenv';
import { statSync } from 'node:fs';

export interface Variable {
  name: string;
  value: string;
  source: 'the environment' | '.env';
}

/** Gives the first of the named variables that is set and not blank. */
export type Environment = (...names: (string | undefined)[]) => Variable | undefined;

/** The process's variables, then those of `.env`, which are kept out of `process.env` and so out of the browser. */
export function readEnvironment(file = '.env'): Environment {
  // `.env` is also a usual name for a Python virtual environment's folder.
  const entry = statSync(file, { throwIfNoEntry: false });
  const text = entry && !entry.isDirectory() ? readText(file) : '';
  // Windows PowerShell's `>` writes UTF-16, which for ASCII keys only adds a mark and zero bytes.
  const saved = parse(text.replace(/^\ufffd+|\0/g, ''));
  const sources = [['the environment', process.env] as const, ['.env', saved] as const];
  return (...names) => {
    for (const [source, variables] of sources)
      for (const name of names.filter((each) => each !== undefined)) {
        // Windows' `set KEY="value"` keeps the quotes.
        const value = variables[name]?.trim().replace(/^["'“‘](.*)["'”’]$/, '$1');
        if (value) return { name, value, source };
      }
    return undefined;
  };
}
