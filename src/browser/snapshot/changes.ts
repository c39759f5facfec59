// Comparing two snapshots of a page.
import { createHash } from 'node:crypto';
import type { Control, Snapshot } from '../snapshot-types.js';

/** Hovering and animation nudge boxes, and only some snapshots have selectors and hints. */
const IGNORED = new Set(['box', 'selector', 'hints']);

/** Differs between two snapshots if the page has changed. */
export function pageDigest({ url, more, blocks }: Snapshot, alsoIgnored?: keyof Control): string {
  const state = JSON.stringify([url, more, blocks.map(({ items }) => items)], (key, value: unknown) =>
    IGNORED.has(key) || key === alsoIgnored ? undefined : value,
  );
  return createHash('sha1').update(state).digest('base64');
}

/** Which controls are shown, and how much text among them. A clock that ticks leaves this as it was. */
export function layoutDigest({ url, more, nodes, blocks }: Snapshot): string {
  return JSON.stringify([url, more, nodes, blocks.map(({ items }) => items.length)]);
}

/** The texts of `after` that are new. One that is there once more than it was counts once. */
export function added(before: string[], after: string[]): string[] {
  const unmatched = new Map<string, number>();
  for (const text of before) unmatched.set(text, (unmatched.get(text) ?? 0) + 1);
  return after.filter((text) => {
    const count = unmatched.get(text) ?? 0;
    unmatched.set(text, count - 1);
    return count <= 0;
  });
}

/** How far the page and its panes are scrolled. */
export function scrollOf({ more, controls }: Snapshot): string {
  const offsets = [more, ...controls.flatMap((control) => control.more ?? [])].map(({ above, left }) => [
    above,
    left,
  ]);
  return offsets.filter((offset) => offset.some(Boolean)).join();
}
