import type { Control, Snapshot } from '../../browser/snapshot-types.js';
import { linesOf } from '../../routes/text/page-text.js';

type Line = string | Control;

/** A row or list item that holds controls, or what lies between two of them. */
export interface Block {
  lines: Line[];
  controls: Control[];
  /** The same for rows that are alike. */
  shape: string;
}

export const textOf = (line: Line): string => (typeof line === 'string' ? line : line.name);

export function blocksOf(snapshot: Snapshot): Block[] {
  const blocks: Line[][] = [[]];
  for (const line of linesOf(snapshot))
    if (line === '') blocks.push([]);
    else blocks.at(-1)!.push(line);
  return blocks.map((lines) => {
    const controls = lines.filter((line) => typeof line !== 'string');
    return { lines, controls, shape: controls.map(({ role }) => role).join() };
  });
}
