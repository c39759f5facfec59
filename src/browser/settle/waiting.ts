import { setTimeout as pause } from 'node:timers/promises';
import { replaceMatches } from '../../base/redaction.js';
import { countdown } from '../timeouts.js';
import { ActionFailure } from '../driver-types.js';
import type { InputContext } from '../input/context.js';
import { normaliseLabel } from '../input/labels.js';
import { pageDigest } from '../snapshot/changes.js';
import { isControl, itemsOf, mapTexts, textOf } from '../snapshot/content.js';
import type { Scope, Snapshot } from '../snapshot-types.js';

const LOOK_EVERY_MS = 50;

type Look = (scope: Scope) => Promise<Snapshot>;

/** Waits for `text` anywhere on the page, as the snapshot reads it: in frames and shadow roots too. */
export async function waitForText(input: InputContext, text: string): Promise<void> {
  const shows = async (): Promise<boolean> => {
    const [page, findSecrets] = await input.withSecrets(() => input.snapshot('page'));
    // Unredacted, a secret could be spelt out by waiting for one more letter at a time.
    const redact = (line: string): string =>
      replaceMatches(line, findSecrets?.(line) ?? [], (name) => `\${${name}}`);
    const words = itemsOf(mapTexts(page, redact)).map((item) =>
      isControl(item) ? `${redact(item.name)} ${redact(item.value ?? '')}` : textOf(item),
    );
    return normaliseLabel(words.join(' ')).includes(normaliseLabel(text));
  };
  if (!(await until(shows, input.settleMs))) throw new ActionFailure('That text did not appear.');
}

/** Waits for the page to differ from `seen`. A change in a drawing cannot be told, so running out of time is no failure. */
export async function waitForChange(look: Look, seen: Snapshot, limitMs: number): Promise<void> {
  const before = pageDigest(seen);
  await until(async () => pageDigest(await look(seen.scope)) !== before, limitMs);
}

async function until(holds: () => Promise<boolean>, limitMs: number): Promise<boolean> {
  const left = countdown(limitMs);
  while (!(await holds())) {
    if (left() === 0) return false;
    await pause(LOOK_EVERY_MS);
  }
  return true;
}
