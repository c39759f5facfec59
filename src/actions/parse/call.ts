// Reads the arguments of a call such as `type(3, text="tea")`, allowing for the quotes and commas that models use.
import type { Argument } from './argument-list.js';

/** A verb and its arguments, not yet checked against any action. */
export interface RawCall {
  verb: string;
  /** Absent when they could not be read. */
  args?: Argument[];
}

/** What was read, and the index after it. */
export interface Parsed<Value> {
  value: Value;
  end: number;
}

const CLOSING_QUOTES: Record<string, string> = {
  '"': '"',
  "'": "'",
  '“': '”"',
  '‘': '’',
  '「': '」',
  '＂': '＂',
  '`': '`',
};
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };
const MAX_ARGUMENTS = 100;
/** Each piece of broken syntax may be read to the end of the reply, so their number is capped to keep time linear. */
export const MAX_BROKEN = 20;

/** The match of a sticky pattern at an index. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** An unknown escape keeps its backslash, as in a Windows path. */
function unescape(raw: string): string {
  return raw.replace(/\\(u[\da-fA-F]{4}|[ntrbf"'\\/])/g, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
}

/**
 * Reads the quoted string that opens at `start` and is followed by `after`. Models often forget to escape quotes, so
 * an apostrophe, or a pair of quotes around some words, does not end it.
 */
export function readString(text: string, start: number, after: RegExp): Parsed<string> | undefined {
  const closers = CLOSING_QUOTES[text.charAt(start)];
  if (closers === undefined) return undefined;
  let inner = false;
  for (let at = start + 1; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '\\') at++;
    else if (char === text[start] && !closers.includes(char)) inner = true;
    else if (closers.includes(char)) {
      const beforeWord = /[\p{L}\p{N}]/u.test(text.charAt(at + 1));
      if (beforeWord && /\p{L}['’]/u.test(text.slice(at - 1, at + 1))) continue;
      if (inner) inner = false;
      else if (matchAt(after, text, at + 1))
        return { value: unescape(text.slice(start + 1, at)), end: at + 1 };
      else if (beforeWord) inner = true;
      else return undefined;
    }
  }
  return undefined;
}

/** Unquoted text, up to a comma or closing bracket of its own level, on one line. */
function readBare(text: string, start: number): Parsed<string> | undefined {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const char = text.charAt(at);
    if (depth === 0 && /[,，)）\n]/.test(char)) {
      const value = text.slice(start, at).trimEnd();
      return { value, end: start + value.length };
    }
    if (/[(（[【]/.test(char)) depth++;
    else if (/[)）\]】]/.test(char) && --depth < 0) break;
  }
  return undefined;
}

/** The arguments after an opening parenthesis, up to the closing one. */
export function readArguments(text: string, start: number): Parsed<Argument[]> | undefined {
  const args: Argument[] = [];
  for (let at = start; args.length <= MAX_ARGUMENTS;) {
    const close = matchAt(/\s*(?:[,，]\s*)?[)）]/y, text, at);
    if (close) return { value: args, end: at + close[0].length };
    const separator = matchAt(args.length === 0 ? /\s*/y : /\s*[,，]\s*/y, text, at)?.[0];
    if (separator === undefined) break;
    at += separator.length;

    // A colon marks a keyword only before a quote or a lone number: `Total: 42 kg` and `http://` are text.
    const keyword = matchAt(
      /([a-z]\w{0,30}|[XY][12]?) ?(?:[=＝]|[:：](?= ?(?:["'“]|\d+ ?[,，)）])))\s*/y,
      text,
      at,
    );
    at += keyword?.[0].length ?? 0;
    const quoted = text.charAt(at) in CLOSING_QUOTES;
    const read = quoted ? readString(text, at, /\s*[,，)）]/y) : readBare(text, at);
    if (!read || (!quoted && read.value === '')) break;
    args.push({ key: keyword?.[1], text: read.value, form: quoted ? 'quoted' : 'bare', separator });
    at = read.end;
  }
  return undefined;
}
