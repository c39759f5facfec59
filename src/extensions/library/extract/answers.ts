import { repairJson } from '../../../actions/parse/json.js';
import { mapStrings, parseJson } from '../../../base/values.js';
import { unwrap } from '../../../actions/parse/unwrap.js';
import type { Secrets } from '../../../runtime/privacy/secrets.js';
import type { Schema } from '../types.js';

const MAX_ISSUES = 10;
const SIGNALS = ['missing', 'notes', 'look'] as const;

export interface ValueSchema<Value> {
  schema: Schema<Value>;
  /** The same as JSON Schema. */
  described: Record<string, unknown>;
}

export type ExtractionReply<Value> =
  | { kind: 'value'; value: Value; json: unknown }
  | { kind: (typeof SIGNALS)[number]; text: string }
  | { kind: 'bad'; problem: string };

/** The JSON in a reply. What was cut short is never closed up, as the rest of a list would be lost unseen. */
function jsonIn(reply: string): unknown {
  const said = unwrap(reply, () => false).trim();
  const blocks = [...said.matchAll(/```\w*\n?([^]*?)```/g)].map(([, block]) => block!.trim());
  const text = blocks.length === 1 ? blocks[0]! : said;
  const exact = parseJson(reply) ?? parseJson(text);
  if (exact !== undefined) return exact;
  const start = text.includes('{') && !text.startsWith('[') ? text.indexOf('{') : text.indexOf('[');
  const part = text.slice(start, text.lastIndexOf(text[start] === '{' ? '}' : ']') + 1);
  const depth = (part.match(/[[{]/g)?.length ?? 0) - (part.match(/[\]}]/g)?.length ?? 0);
  return start < 0 ? undefined : (depth === 0 ? repairJson : parseJson)(part);
}

/** The schema judges real values. A model can only write a hidden number as text, so that is tried as a number too. */
function readings(json: unknown, secrets: Secrets): unknown[] {
  const asNumber = (text: string): unknown => {
    const real = secrets.restore(text);
    return real !== text && /^-?\d+(\.\d+)?$/.test(real) ? Number(real) : real;
  };
  return [mapStrings(json, (text) => secrets.restore(text)), mapStrings(json, asNumber)];
}

export async function readAnswer<Value>(
  reply: { text: string; cutOff: boolean },
  { schema, described }: ValueSchema<Value>,
  secrets: Secrets,
): Promise<ExtractionReply<Value>> {
  if (reply.cutOff) return { kind: 'bad', problem: 'it was cut off at the limit on its length' };
  const json = jsonIn(reply.text);
  if (json === undefined) return { kind: 'bad', problem: 'it held no JSON' };
  const fields = (typeof json === 'object' && json !== null ? json : {}) as Record<string, unknown>;
  const keys = Object.keys(fields);
  const signal = SIGNALS.find(
    (name) =>
      keys.includes(name) && keys.every((key) => key === name || (key === 'value' && fields.value === null)),
  );
  const given = signal && fields[signal];
  if (signal) return { kind: signal, text: typeof given === 'string' ? given : JSON.stringify(given) };

  // Models often leave the wrapper out, and a schema may have a field of the same name as the wrapper's.
  const hasValueField = Object.hasOwn(described.properties ?? {}, 'value');
  const isWrapped = 'value' in fields;
  const candidates = !isWrapped ? [json] : hasValueField ? [fields.value, json] : [fields.value];
  let problem: string | undefined;
  for (const candidate of candidates)
    for (const reading of readings(candidate, secrets)) {
      const parsed = await schema.safeParseAsync(reading);
      if (parsed.success) return { kind: 'value', value: parsed.data, json: candidate };
      problem ??= parsed.error.issues
        .slice(0, MAX_ISSUES)
        .map(({ path, message }) => `${['value', ...path.map(String)].join('.')}: ${message}`)
        .join('; ');
    }
  return { kind: 'bad', problem: problem! };
}
