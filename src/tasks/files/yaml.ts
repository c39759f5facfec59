// Reads YAML, and JSON as the YAML that it is. A value means what its author typed: YAML's own guesses
// would turn the code 007 into 7, and cut "Order #12" short.
import { type Document, isAlias, isMap, isNode, isPair, isScalar, isSeq, LineCounter } from 'yaml';
import { parseDocument, type Scalar, visit, type YAMLError } from 'yaml';
import { readText } from '../../base/files.js';
import { messageOf } from '../../base/errors.js';
import { parseJson } from '../../base/values.js';
import { isPlainNumber } from '../compare/numbers.js';
import { type FieldPath, locationOf, mistakesError, type SourceFile } from '../../base/field-errors.js';

const NUMBERS = new Set(['maxSteps', 'weight', 'number', 'timeout']);
const SWITCHES = new Set(['visual', 'optional', 'exact', 'every', 'shares', 'signedIn', 'login']);
const QUOTE_IT = "put the whole value in 'single quotes'";
const FIXES: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'indent with spaces, not tabs',
  DUPLICATE_KEY: 'this field is given twice; keep one, or start a new task with "- id:"',
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts an escape; write / or \\\\ in its place',
  BLOCK_AS_IMPLICIT_KEY: `line it up with its neighbours or, if it has ": " in it, ${QUOTE_IT}`,
  TAG_RESOLVE_FAILED: `it starts with !, so ${QUOTE_IT}`,
  BAD_SCALAR_START: `it starts with a sign that YAML keeps for itself, so ${QUOTE_IT}`,
  MULTIPLE_DOCS: 'a file holds one list of tasks; remove the ---',
};

const isInJson = (field: FieldPath): boolean => field.join('.').includes('.check.json');

/** Gives a scalar the value that was meant. Returns what is wrong, if that cannot be told. */
function retype(node: Scalar, field: FieldPath, text: string, goal: unknown): string | undefined {
  const [start = 0, end = 0] = node.range ?? [];
  const typed = node.source ?? '';
  const key = String(field.findLast((part) => typeof part === 'string'));
  if (node.anchor && typed === '') return `it starts with &, so ${QUOTE_IT}`;
  const hasEscape = node.type === 'QUOTE_DOUBLE' && text.slice(start, end).includes('\\');
  if (hasEscape && /^(url|run)$/.test(key) && /[\p{Cc}\xa0\u2028\u2029]/u.test(typed))
    return FIXES.BAD_DQ_ESCAPE;
  if (node.type !== 'PLAIN' || typed === '') return undefined;
  if (/^[ \t]+#\S/.test(text.slice(end, end + 40)) && typeof node.value === 'string')
    return `# starts a comment; ${QUOTE_IT}, or put a space after the # of a comment`;
  if (/^(“[^“”]*”|‘[^‘’]*’)$/.test(text.slice(start, end))) return 'it has curly quotes; type straight ones';
  if (isInJson(field)) {
    // Numbers, true, false and null are JSON's own. What only YAML takes for a number, such as 007, is text.
    if (parseJson(typed) === undefined && !/^(true|false|null|~)$/i.test(typed)) node.value = typed;
    return undefined;
  }
  if (field.includes('body') || NUMBERS.has(key)) return undefined;
  if (SWITCHES.has(key) && /^(true|yes|on|false|no|off)$/i.test(typed)) node.value = /^(t|y|on)/i.test(typed);
  else if (field.slice(-2).join() === 'check,answer' && isPlainNumber(typed)) {
    // The goal's words only decide whether to raise this error. They never change what is checked.
    if (/\.\d*0$/.test(typed) && /\b(version|release)\b|版本/i.test(String(goal)))
      return `as a number, ${typed} is ${Number(typed)}; write "${typed}" for a version, or ${Number(typed)}`;
  } else node.value = typed === 'null' || typed === '~' ? null : typed;
  return undefined;
}

/** In JSON, what has no quotes is never text, and 4.25e1 is a number like any other. */
function bareJson(node: Scalar, field: FieldPath, text: string, goal: unknown): string | undefined {
  if (typeof node.value === 'string') return `put ${node.source} in straight double quotes`;
  return /\de/i.test(node.source ?? '') ? undefined : retype(node, field, text, goal);
}

/** The field that a node is the value of, from the nodes round it. */
function fieldOf(around: readonly unknown[], places: Map<unknown, number>): FieldPath {
  return around.flatMap((node): FieldPath => {
    if (isPair(node)) return isScalar(node.key) ? [String(node.key.value)] : [];
    return places.has(node) ? [places.get(node)!] : [];
  });
}

function offsetOf(document: Document, field: FieldPath): number {
  let [node, offset]: [unknown, number] = [document.contents, 0];
  for (const part of field) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === part)
      : undefined;
    node = isSeq(node) ? node.items[part as number] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
  }
  return offset;
}

function syntaxFix({ code, message }: YAMLError, line: string, isJson: boolean): string {
  if (/[:[{,-]\s*[“”‘’]|^\s*[“”]/.test(line)) return 'it has curly quotes; type straight ones';
  if (/^[\s-]*\w+：/.test(line)) return 'it has a full-width colon; type ": "';
  if (/(^ *|[:-])[\xa0\u3000]/.test(line)) return 'it has a wide or no-break space; type a plain one';
  if (line.startsWith('```')) return 'remove the ``` lines that came with the text';
  if (/^\s*\/[/*]/.test(line)) return isJson ? 'JSON has no comments; remove it' : 'a comment starts with #';
  const general = isJson ? 'look for a missing comma, quote or bracket' : `check the indent, or ${QUOTE_IT}`;
  const known = !isJson || code === 'BAD_DQ_ESCAPE' || code === 'DUPLICATE_KEY' ? FIXES[code] : undefined;
  return known ?? `${message}; ${general}`;
}

export function readYaml(path: string): SourceFile {
  const text = readText(path).replace(/\r\n?/g, '\n');
  const isJson = /\.json$/i.test(path);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  const garbled = text.search(/[\ufffd\0]/);
  if (garbled >= 0)
    throw mistakesError([`${path}:${lineAt(garbled)}: this is not UTF-8; save the file as UTF-8.`]);
  // One syntax error causes more below it, so only the first is reported.
  const [problem] = [...document.errors, ...document.warnings].sort((a, b) => a.pos[0] - b.pos[0]);
  if (problem) {
    const number = lineAt(problem.pos[0]);
    const line = text.split('\n')[number - 1] ?? '';
    const name =
      /^[\s"-]*(\w+)"?:/
        .exec(line)?.[0]
        .replace(/[\s"-]/g, '')
        .concat(' ') ?? '';
    throw mistakesError([`${path}:${number}: ${name}${syntaxFix(problem, line, isJson)}.`]);
  }

  const source: SourceFile = { path, data: undefined, lineOf: (field) => lineAt(offsetOf(document, field)) };
  const places = new Map<unknown, number>();
  const mistakes: string[] = [];
  visit(document, {
    Seq: (_key, { items }) => items.forEach((item, index) => places.set(item, index)),
    Pair(_key, pair, around) {
      const field = fieldOf(around, places);
      // YAML reads `title: {name}` as fields, and a check on those could never hold.
      if (pair.value === null && isInJson(field))
        mistakes.push(`${locationOf(source, field)}: write name: value, or put a {name} in 'single quotes'.`);
    },
    Scalar(key, node, around) {
      if (key === 'key') return;
      const field = fieldOf([...around, node], places);
      const goal = document.getIn([...field.slice(0, 2), 'goal']);
      const fault =
        isJson && node.type === 'PLAIN' ? bareJson(node, field, text, goal) : retype(node, field, text, goal);
      if (fault) mistakes.push(`${locationOf(source, field)}: ${fault}.`);
    },
  });
  if (mistakes.length > 0) throw mistakesError(mistakes);
  try {
    return { ...source, data: document.toJS({ maxAliasCount: 100_000 }) };
  } catch (error) {
    throw mistakesError([`${path}: ${messageOf(error)}; if a value starts with *, ${QUOTE_IT}.`]);
  }
}
