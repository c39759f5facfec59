// Errors are told apart by `code`, never by their words, so that any message can be reworded safely.
//
// The command line, the library and task files each have their own name for an option. An error that names one
// takes its sentence as a function, and whoever shows it supplies the name:
//
//   const error = new UsageError((option) => `Raise ${option}.`, { option: '--budget' });
//   error.message;                               // "Raise --budget."
//   messageOf(error, () => 'the budget option'); // "Raise the budget option."

/** `failed` is for `do`, whose model did not reach its goal, and for `verify`, which found a faulty task. */
export const EXIT = { done: 0, regression: 1, failed: 1, usage: 2, incomplete: 3 } as const;

/** Add a code when a caller has to tell that error from the rest. */
export type ErrorCode =
  /** Any mistake of the user's that has no code of its own. */
  | 'usage'
  /** A model call that gave no reply. */
  | 'model'
  | 'unknown-name'
  | 'no-display'
  /** The first page did not load, left its site, or is signed out. */
  | 'first-page'
  | 'folder-locked'
  | 'write-failed';

/** A sentence, or a function from the reader's name for the error's option to a sentence. */
export type Wording = string | ((option: string) => string);

export interface ErrorDetails {
  code?: ErrorCode;
  /** The flag (`--budget`) or the task file's field (`url`) that the error is about. */
  option?: string;
}

export class CodedError extends Error {
  readonly code: ErrorCode;
  readonly option?: string;
  readonly #wording: Wording;

  constructor(wording: Wording, { code = 'usage', option }: ErrorDetails = {}) {
    super(typeof wording === 'string' ? wording : wording(option ?? ''));
    this.code = code;
    this.option = option;
    this.#wording = wording;
  }

  /** The message, with another name for its option. A message that was changed since, as by redaction, stays as it is. */
  readonly wording = (optionName: string): string => {
    const wording = this.#wording;
    const isOriginal = typeof wording !== 'string' && wording(this.option ?? '') === this.message;
    return isOriginal ? wording(optionName) : this.message;
  };
}

/**
 * A mistake that the user can fix. The message is one sentence with the cause and the way out.
 * To turn another coded error into one, write `new UsageError(error.wording, error)`.
 */
export class UsageError extends CodedError {}

export function hasCode(error: unknown, code: ErrorCode): error is CodedError {
  return error instanceof CodedError && error.code === code;
}

/** Whether a write failed for lack of room: on the disk, in the user's quota, or under a limit on a file's size. */
export function isDiskFull(error: unknown): boolean {
  return (
    error instanceof Error && 'code' in error && ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(String(error.code))
  );
}

/** The error for a write that failed. A full disk is no mistake of the user's; anything else is likely a wrong path. */
export function writeError(path: string, error: unknown): CodedError {
  if (!isDiskFull(error)) return new UsageError(`Cannot write ${path}: ${messageOf(error)}.`);
  return new CodedError(`Cannot write ${path} (${messageOf(error)}); make room, and try again.`, {
    code: 'write-failed',
  });
}

/** The error for a name that is not one of the valid ones. */
export function unknownName(
  kind: string,
  given: string,
  valid: readonly string[],
  option?: string,
): UsageError {
  const message = `Unknown ${kind} ${JSON.stringify(given)}; choose from ${valid.join(', ')}.`;
  return new UsageError(message, { code: 'unknown-name', option });
}

/** The first line of whatever was thrown. `nameOption` gives the reader's name for the option that it mentions. */
export function messageOf(error: unknown, nameOption?: (option: string) => string): string {
  let message = error instanceof Error ? error.message : String(error);
  if (nameOption && error instanceof CodedError && error.option !== undefined)
    message = error.wording(nameOption(error.option));
  return message.split('\n', 1)[0] ?? '';
}
