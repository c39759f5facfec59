import { createInterface } from 'node:readline/promises';

/** Anything but a yes is a no, and so is the end of the input. */
export async function askYesOrNo(question: string, signal: AbortSignal): Promise<boolean> {
  // The terminal keeps its own line editing, and so Ctrl-C stays a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  process.stderr.write(`${question} [y/N] `);
  try {
    for await (const line of lines) return /^(y|yes|是)$/i.test(line.trim());
    process.stderr.write('\n');
    return false;
  } finally {
    lines.close();
  }
}
