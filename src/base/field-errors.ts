// Turns a schema's complaints about a user's file into sentences that name the file, line and field:
//   tasks.yaml:7: tasks[0].gaol: no such field; did you mean "goal"?
import { closest, distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { UsageError } from './errors.js';

export type FieldPath = PropertyKey[];

/** A task or config file as read, before it is known to be right. */
export interface SourceFile {
  path: string;
  data: unknown;
  /** The line of a field, or of the nearest enclosing field that exists. */
  lineOf(field: FieldPath): number;
}

/** Something wrong in one field, found where the file and line are not known. */
export class FieldError extends Error {
  constructor(
    readonly field: FieldPath,
    message: string,
  ) {
    super(message);
  }
}

/** How a file is written, which decides the advice. */
export interface Syntax {
  isYaml: boolean;
  /** By a field's name, how to describe its forms, where "fields" or "text" would say too little. */
  forms?: ReadonlyMap<PropertyKey, string>;
}

const MAX_SHOWN = 10;
const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, with "- " before each item',
  object: 'fields, as name: value',
  record: 'fields, as name: value',
};
/** What may be wanted where a value in quotes would be read as text. */
const UNQUOTED = [KINDS.number, KINDS.int, KINDS.boolean, 'true'];
const KINDS_IN_CODE: Record<string, string> = {
  array: 'a list, as [...]',
  object: 'fields, as { name: value }',
};

export function locationOf(source: SourceFile, field: FieldPath): string {
  return `${source.path}:${source.lineOf(field)}: ${z.core.toDotPath(field) || 'the file'}`;
}

/** One error for several mistakes, a line each. */
export function mistakesError(mistakes: string[], most = MAX_SHOWN): UsageError {
  const distinct = [...new Set(mistakes)];
  const more = distinct.length > most ? [`And ${distinct.length - most} more.`] : [];
  return new UsageError([...distinct.slice(0, most), ...more].join('\n'));
}

/** The likeliest of `known` for a mistyped name, or all of them. */
export function suggest(given: string, known: string[]): string {
  const lowered = known.map((name) => name.toLowerCase());
  const near = closest(given.toLowerCase(), lowered);
  const isNear = distance(given.toLowerCase(), near) <= Math.max(2, given.length / 3);
  return isNear ? `did you mean "${known[lowered.indexOf(near)]}"?` : `choose from ${known.join(', ')}.`;
}

type Issue = z.core.$ZodIssue;
const isWrongKind = ({ code, path }: Issue): boolean =>
  path.length === 0 && (code === 'invalid_type' || code === 'invalid_value' || code === 'custom');

/** Zod's error hook. For a wrong kind it leaves the kind that is wanted in `message`, and for an unknown key the known keys. */
function describe(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') return Object.keys((issue.inst as z.ZodObject).shape).join(' ');
  if (issue.code === 'invalid_value') return issue.values.map(String).join(' or ');
  if (issue.code === 'invalid_type') return KINDS[issue.expected];
  if (issue.code === 'too_small')
    return `give a number ${issue.inclusive ? 'of at least' : 'above'} ${issue.minimum}`;
  return issue.code === 'too_big' ? `give at most ${issue.maximum}` : undefined;
}

function wrongKind(given: unknown, wanted: string[], { isYaml }: Syntax): string {
  const kinds = [...new Set(wanted)].join(', or ');
  if (given === undefined) return `it is missing; give ${kinds}.`;
  if (given === null)
    return `it is empty; give ${kinds}.${isYaml ? ' A value that starts with # needs quotes.' : ''}`;
  if (
    typeof given === 'string' &&
    /^([\d.]+|true|false)$/.test(given) &&
    wanted.some((kind) => UNQUOTED.includes(kind))
  )
    return `give ${kinds}, with no quotes.`;
  if (typeof given !== 'object') return `give ${kinds}, not ${JSON.stringify(given)}.`;
  const hint =
    isYaml && wanted.includes(KINDS.string!) ? ' Text that has ": " or starts with [ or { needs quotes.' : '';
  return `give ${kinds}, not ${Array.isArray(given) ? 'a list' : 'fields'}.${hint}`;
}

/** Of the forms that a value may take, the issues of the one that it comes closest to. */
function nearestForm(forms: Issue[][], given: unknown): Issue[] {
  const unknownKeys = (form: Issue[]): string[] =>
    form.flatMap((issue) =>
      issue.code === 'unrecognized_keys' && issue.path.length === 0 ? issue.keys : [],
    );
  const [best = []] = forms.toSorted((a, b) => unknownKeys(a).length - unknownKeys(b).length);
  const keys = unknownKeys(best);
  if (keys.length === 0 || keys.length < Object.keys(given as object).length) return best;
  const known = forms
    .flat()
    .flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.message.split(' ') : []));
  return [{ code: 'unrecognized_keys', keys, path: [], message: [...new Set(known)].join(' ') }];
}

function explain(issues: Issue[], data: unknown, syntax: Syntax, outer: FieldPath = []): FieldError[] {
  // A mistyped name also leaves the right one missing, which need not be said.
  const mistyped = new Set(
    issues.filter(({ code }) => code === 'unrecognized_keys').map(({ path }) => path.join()),
  );
  return issues.flatMap((issue) => {
    const field = [...outer, ...issue.path];
    const given = field.reduce(
      (value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key],
      data,
    );
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map(
        (key) => new FieldError([...field, key], `no such field; ${suggest(key, issue.message.split(' '))}`),
      );
    if (given === undefined && mistyped.has(issue.path.slice(0, -1).join())) return [];
    if (issue.code === 'custom' && mistyped.has(issue.path.join())) return [];
    if (issue.code === 'invalid_type' || issue.code === 'invalid_value')
      return new FieldError(field, wrongKind(given, [issue.message], syntax));
    if (issue.code !== 'invalid_union') return new FieldError(field, `${issue.message}.`);
    const fitting = issue.errors.filter((form) => !form.some(isWrongKind));
    if (fitting.length > 0) return explain(nearestForm(fitting, given), data, syntax, field);
    const kinds = issue.errors
      .flat()
      .filter(({ code }) => code === 'invalid_type' || code === 'invalid_value');
    const form = syntax.forms?.get(field.at(-1) ?? '');
    return new FieldError(
      field,
      wrongKind(given, form ? [form] : kinds.map(({ message }) => message), syntax),
    );
  });
}

/** What is wrong with a value that code gave, with none of the advice on YAML. */
export function mistakesInCode(schema: z.ZodType, data: unknown): FieldError[] {
  const error = (issue: z.core.$ZodRawIssue): string | undefined =>
    (issue.code === 'invalid_type' && KINDS_IN_CODE[issue.expected]) || describe(issue);
  return explain(schema.safeParse(data, { error }).error?.issues ?? [], data, { isYaml: false });
}

/** A YAML file's data as the schema parses it, or else one error that lists every mistake. */
export function validate<T>(schema: z.ZodType<T>, source: SourceFile, forms?: Syntax['forms']): T {
  const parsed = schema.safeParse(source.data, { error: describe });
  if (parsed.success) return parsed.data;
  const mistakes = explain(parsed.error.issues, source.data, { isYaml: true, forms });
  throw mistakesError(mistakes.map(({ field, message }) => `${locationOf(source, field)}: ${message}`));
}
