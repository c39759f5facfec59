// Reads an action that is written as JSON, such as {"action": "click", "id": 3} or a tool call.
import { jsonrepair } from 'jsonrepair';
import { isObject, parseJson } from '../../base/values.js';
import { type Argument, plainName } from './argument-list.js';
import { withAxes } from '../targets.js';
import { type RawCall, matchAt, type Parsed } from './call.js';

const MAX_REPAIR_LENGTH = 10_000;
const MAX_DEPTH = 20;
const FULL_WIDTH: Record<string, string> = {
  '｛': '{',
  '｝': '}',
  '［': '[',
  '］': ']',
  '：': ':',
  '，': ',',
};
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", '“': '”' };
const VERB_KEYS = ['action', 'actions', 'nextaction', 'actiontype', 'function', 'tool', 'name', 'type'];
const ARGUMENT_KEYS = ['arguments', 'args', 'parameters', 'params', 'actioninput', 'actioninputs', 'input'];

/** The balanced object at `start`, with its brackets paired and its punctuation plain. Strings are untouched. */
export function cutObject(text: string, start: number): Parsed<string> | undefined {
  const open: string[] = [];
  let value = '';
  let closer: string | undefined;
  for (let at = start; at < text.length && open.length <= MAX_DEPTH; at++) {
    let char = text.charAt(at);
    if (closer) {
      if (char === '\\') char += text.charAt(++at);
      else if (char === closer) closer = undefined;
    } else {
      char = at === start ? '{' : (FULL_WIDTH[char] ?? char);
      // As a number, 42.50 would lose its zero and a long code its last digits.
      const digits = char === ':' && matchAt(/: ?(-?\d+(?:\.\d+)?)(?=\s*[,}])/y, text, at);
      if (digits && String(Number(digits[1])) !== digits[1]) {
        char = `:"${digits[1]}"`;
        at += digits[0].length - 1;
      }
      closer = CLOSERS[char];
      if (char === '{' || char === '[') open.push(char === '{' ? '}' : ']');
      else if (char === '}' || char === ']') char = open.pop() ?? '';
    }
    value += char;
    if (open.length === 0) return { value, end: at + 1 };
  }
  return undefined;
}

/** The value of JSON as models miswrite it, such as with single quotes, or undefined when it is beyond repair. */
export function repairJson(source: string): unknown {
  try {
    return JSON.parse(source.length <= MAX_REPAIR_LENGTH ? jsonrepair(source) : source);
  } catch {
    return undefined;
  }
}

function toArgument(value: unknown, key?: string): Argument {
  if (typeof value === 'string') return { key, text: value, form: 'quoted' };
  const isPoint = isObject(value) && 'x' in value && 'y' in value;
  const text = isPoint ? withAxes(JSON.stringify(value.x), JSON.stringify(value.y)) : JSON.stringify(value);
  return { key, text, form: 'bare' };
}

function toArguments(value: unknown): Argument[] {
  if (value === null || value === true) return [];
  if (Array.isArray(value)) return value.map((item) => toArgument(item));
  if (!isObject(value)) return [toArgument(value)];
  return Object.entries(value).flatMap(([key, item]) => {
    if (item === null) return [];
    const nested = ARGUMENT_KEYS.includes(plainName(key)) && (key !== 'input' || typeof item === 'object');
    return nested ? toArguments(decoded(item)) : toArgument(item, key);
  });
}

/** Tool calls carry their arguments as JSON inside a string. */
function decoded(value: unknown): unknown {
  const inner = typeof value === 'string' && value.startsWith('{') && cutObject(value, 0);
  return (inner && parseJson(inner.value)) || value;
}

/** The actions in a JSON value, in order. Each is a call, or a string that is written in some other syntax. */
export function findCalls(value: unknown, isVerb: (name: string) => boolean): (RawCall | string)[] {
  if (Array.isArray(value)) {
    const found = value.map((item) => findCalls(decoded(item), isVerb));
    // An item that cannot be read keeps its place, so that those after it do not run without it.
    return found.some((calls) => calls.length > 0)
      ? found.flatMap((calls) => (calls.length > 0 ? calls : { verb: '' }))
      : [];
  }
  if (!isObject(value)) return [];
  const fields = Object.entries(value);
  const named = VERB_KEYS.flatMap((wanted) => fields.filter(([key]) => plainName(key) === wanted));

  for (const [key, verb] of named) {
    if (typeof verb !== 'string' || !isVerb(verb)) continue;
    // A tool call's envelope says `"type": "function"`.
    const rest = fields.filter(
      ([other, item]) => other !== key && !(other === 'type' && item === 'function'),
    );
    return [{ verb, args: toArguments(Object.fromEntries(rest)) }];
  }
  for (const [key, inner] of [...named, ...fields.filter(([key]) => ARGUMENT_KEYS.includes(key))]) {
    const items: unknown[] = [inner].flat();
    const areWritten = items.every((item) => typeof item === 'string' && !item.startsWith('{'));
    if (areWritten && /action/i.test(key)) return items as string[];
    const found = findCalls(decoded(inner), isVerb);
    if (found.length > 0) return found;
  }
  // `{"click": 3}`. Beside other fields, `"done": false` or `"type": "button"` is not an action.
  const [only, other] = fields.filter(([key]) => !/^(note|thought)$/i.test(key));
  if (only && !other && isVerb(only[0]) && only[1] !== false)
    return [{ verb: only[0], args: toArguments(only[1]) }];
  // A call of a tool that does not exist.
  return typeof value.name === 'string' && 'arguments' in value ? [{ verb: value.name }] : [];
}

/** The note of an action, or of a tool call among its arguments. */
export function findNote(value: unknown): string | undefined {
  if (!isObject(value)) return undefined;
  const note = value.note ?? value.Note ?? value.memory;
  return typeof note === 'string' ? note : findNote(decoded(value.arguments));
}

/** A provider's own tool call, whose arguments are JSON as the model wrote it. */
export interface WrittenToolCall {
  name: string;
  arguments: string;
}

export function readToolCall(
  { name, arguments: written }: WrittenToolCall,
  isVerb: (name: string) => boolean,
): { call: RawCall; note?: string; repaired: boolean } {
  const source = cutObject(written.trim() || '{}', 0)?.value;
  const args = source && written.trim().match(/^(\{|$)/) && (parseJson(source) ?? repairJson(source));
  if (!isObject(args)) return { call: { verb: name }, repaired: false };
  const [call, other] = findCalls({ name, arguments: args }, isVerb);
  return {
    call: typeof call === 'object' && !other ? call : { verb: name },
    note: findNote(args),
    repaired: parseJson(source!) === undefined,
  };
}
