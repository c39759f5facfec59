// Takes secrets and masked words out of a snapshot.
import type { Driver } from '../../browser/driver-types.js';
import { mapTexts } from '../../browser/snapshot/content.js';
import type { Anchor, Context, Control, Snapshot } from '../../browser/snapshot-types.js';
import { escapeRegExp } from '../../base/text.js';
import type { Reading } from './in-page/masking.js';
import { type Secrets, SHORTEST_SECRET } from './secrets.js';

const MASKED = '[hidden]';

/** Takes out of a control's name what it has from a masked label, child or option, unless the page shows it anyway. */
function maskRemover(readings: Reading[], texts: string[]): (text: string) => string {
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const said = texts.join('\n');
  const shown = oneLine(readings.flatMap((reading) => reading.shown).join(' '));
  // A long name is cut short, so its start is enough.
  const patterns = [...new Set(readings.flatMap(({ masked }) => masked.map(oneLine)))]
    .filter(
      (words) => /[\p{L}\p{N}]/u.test(words) && said.includes(words.slice(0, 20)) && !shown.includes(words),
    )
    .sort((a, b) => b.length - a.length)
    .map((words) => `${escapeRegExp(words)}|${escapeRegExp(words.slice(0, 20))}.*…`);
  const pattern = new RegExp(patterns.join('|'), 'g');
  return (text) => (patterns.length > 0 ? text.replace(pattern, MASKED) : text);
}

/** Markup spells words in its own way: "Ann Lee" becomes `#edit-ann-lee`. */
const squash = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** A selector with a part blanked out would match nothing, so one that tells too much is written afresh. */
async function replaceSelectors(
  controls: Control[],
  driver: Driver,
  secrets: Secrets,
  readings: Reading[],
): Promise<void> {
  const selected = controls.filter(({ selector }) => selector);
  if (selected.length === 0) return;
  const masked = readings.flatMap((reading) => reading.masked);
  const hidden = [...new Set([...masked, ...Object.values(secrets.values)].map(squash))].filter(
    (words) => words.length >= SHORTEST_SECRET - 1,
  );
  const tells = (selector: string): boolean => {
    const squashed = squash(selector);
    return secrets.find(selector).length > 0 || hidden.some((words) => squashed.includes(words));
  };
  await Promise.all(
    selected
      .filter(({ selector }) => tells(selector!))
      .map(async (control) => (control.selector = await driver.pathTo(control).catch(() => ':not(*)'))),
  );
}

function contextsOf({ contexts, coveredBy }: Anchor): Context[] {
  return coveredBy ? [...contexts, coveredBy] : contexts;
}

/** Controls are changed in place, since the driver knows them by identity. */
export async function redactSnapshot(
  snapshot: Snapshot,
  driver: Driver,
  secrets: Secrets,
  readings: Reading[],
): Promise<Snapshot> {
  const anchors = snapshot.anchors?.listed ?? [];
  const controls = [...new Set([...snapshot.controls, ...anchors.map(({ control }) => control)])];
  const contexts = new Set(anchors.flatMap(contextsOf));
  const unname = maskRemover(readings, [
    ...controls.flatMap((control) =>
      Object.values(control)
        .flat()
        .filter((fact) => typeof fact === 'string'),
    ),
    ...[...contexts].flatMap(({ texts, row }) => [...texts, row?.key ?? '', row?.values ?? '']),
    ...anchors.flatMap(({ traits, near }) => [traits, ...near]),
  ]);
  const clean = (text: string): string => secrets.hide(unname(text));
  const cleanAllBut = (facts: object, ...kept: string[]): void => {
    for (const [key, value] of Object.entries(facts)) {
      if (typeof value === 'string' && !kept.includes(key)) Object.assign(facts, { [key]: clean(value) });
      else if (Array.isArray(value)) Object.assign(facts, { [key]: value.map(clean) });
    }
  };
  for (const control of controls) cleanAllBut(control, 'role', 'selector');
  for (const context of contexts) {
    context.texts = context.texts.map(clean);
    cleanAllBut(context.row ?? {}, 'node');
  }
  for (const anchor of anchors)
    Object.assign(anchor, { traits: clean(anchor.traits), near: anchor.near.map(clean) });
  await replaceSelectors(controls, driver, secrets, readings);
  const [, site = '', rest = ''] = /^(\w+:\/\/[^/]*\/)?(.*)$/s.exec(snapshot.url) ?? [];
  return { ...mapTexts(snapshot, (text) => secrets.hide(text)), url: site + secrets.hide(rest) };
}
