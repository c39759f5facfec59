// Reads settings and secrets from the process's variables and from `.env`. The file's values are kept out of
// `process.env`, so the browser and other child processes never inherit them.
//
// A value is either read as its author meant it or refused, since a wrong password would also go unredacted.
//
//   PW=Blue#Kettle42     "Blue#Kettle42"   as in a shell, a comment needs a space before its #
//   PW=Blue # old one    "Blue"
//   PW=Größe             "Größe" in UTF-8 or UTF-16; in Windows-1252, an error that names the line
import { parse } from 'dotenv';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UsageError } from './errors.js';

const ENV_FILE = '.env';

export interface Variable {
  name: string;
  value: string;
  source: 'the environment' | typeof ENV_FILE;
}

/** Gives the first of the named variables that is set and not blank. */
export type Environment = (...names: (string | undefined)[]) => Variable | undefined;

/** What a decoder writes for bytes that are not valid in its encoding. */
const UNDECODABLE = '\ufffd';
/** A quoted value with a comment straight after it, as in `PW="Blue"#old`. */
const QUOTED_BEFORE_COMMENT = /^[^=\n]*=[ \t]*(?:"[^"\n]*"|'[^'\n]*')(?=#)/gm;

function encodingError(file: string, lineIndex: number): UsageError {
  return new UsageError(
    `Line ${lineIndex + 1} of ${file} is not valid UTF-8; save the file in that encoding.`,
  );
}

/** The file's text. Windows PowerShell's `>` and Notepad's "Unicode" write UTF-16, with a byte-order mark. */
function readEnvText(file: string): string {
  // `.env` is also a usual name for a Python virtual environment's folder.
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? true) return '';
  try {
    const bytes = readFileSync(file);
    const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
    return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${messageOf(error)}.`);
  }
}

function parseEnvText(file: string, text: string): Record<string, string> {
  // UTF-16 with no mark, as when PowerShell's `>>` adds to a UTF-8 file. Not even the names can be read.
  if (text.includes('\0'))
    throw encodingError(
      file,
      text.split('\n').findIndex((line) => line.includes('\0')),
    );
  // dotenv ends an unquoted value at any `#`, so one with no space before it is swapped for a zero while dotenv reads.
  const values = parse(text.replace(QUOTED_BEFORE_COMMENT, '$& ').replace(/(?<=\S)#/g, '\0'));
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, value.replaceAll('\0', '#')]),
  );
}

/** Windows' `set KEY="value"` keeps the quotes, and a word processor curls them. */
export function unquoted(value = ''): string {
  return value.trim().replace(/^["'“‘](.*)["'”’]$/, '$1');
}

/** dotenv has removed a value's straight quotes, so any that are left belong to it. */
function withoutCurlyQuotes(value = ''): string {
  return value.trim().replace(/^[“‘](.*)[”’]$/, '$1');
}

/** Every variable of `.env`. */
export function readEnvFile(file = ENV_FILE): Record<string, string> {
  return parseEnvText(file, readEnvText(file));
}

/** The names of keys. Cloud and code hosts' own (`AWS_SECRET_ACCESS_KEY`, `GITHUB_TOKEN`) also buy model calls. */
export const KEY_NAME = /API_?KEY|BEARER_TOKEN|_(KEY|TOKEN|SECRET|CREDENTIALS)$/i;
const PASSWORD_NAME = /(PASSWORD|PASSWD|SECRET|_PASS)$/i;
/** Anything shorter is a stand-in such as `none`, which a text may hold by chance. */
const SHORTEST_CREDENTIAL = 6;

/** The value and the name of each key and password, in the environment or in the `.env` here or in `folder`. */
export function readCredentials(folder = '.'): Map<string, string> {
  return new Map(
    [process.env, readEnvFile(), readEnvFile(join(folder, ENV_FILE))]
      .flatMap((variables) => Object.entries(variables))
      .filter(([name]) => KEY_NAME.test(name) || PASSWORD_NAME.test(name))
      .map(([name, value]) => [unquoted(value), name] as const)
      .filter(([value]) => value.length >= SHORTEST_CREDENTIAL),
  );
}

/** The process's variables win over those of `.env`. */
export function readEnvironment(file = ENV_FILE): Environment {
  const text = readEnvText(file);
  const sources = [
    ['the environment', process.env] as const,
    [ENV_FILE, parseEnvText(file, text)] as const,
  ] as const;
  return (...names) => {
    for (const [source, variables] of sources)
      for (const name of names.filter((each) => each !== undefined)) {
        const value = source === ENV_FILE ? withoutCurlyQuotes(variables[name]) : unquoted(variables[name]);
        // Only a value that is asked for is refused, since other programs share the file.
        if (source === ENV_FILE && value.includes(UNDECODABLE))
          throw encodingError(
            file,
            text.split('\n').findLastIndex((line) => name in parse(line)),
          );
        if (value) return { name, value, source };
      }
    return undefined;
  };
}
