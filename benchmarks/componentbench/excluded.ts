/** The tasks that are broken at the source, and why. No run plays them. */
export const EXCLUDED: Record<string, string> = {};
