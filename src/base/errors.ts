/** A mistake that the user can mend. The message is one sentence with the cause and the way out. */
export class UsageError extends Error {}

export const EXIT = { done: 0, regression: 1, usage: 2, incomplete: 3 } as const;

/** The error for a name that is not one of the valid ones. */
export function unknownName(kind: string, given: string, valid: readonly string[]): UsageError {
  return new UsageError(`Unknown ${kind} ${JSON.stringify(given)}; choose from ${valid.join(', ')}.`);
}

/** The first line of whatever was thrown. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split('\n', 1)[0] ?? '';
}
