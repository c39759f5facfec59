// Takes secrets and masked words out of everything that a snapshot holds.
import { SHORTEST_SECRET } from '../../base/redaction.js';
import type { Driver } from '../../browser/driver-types.js';
import type { Control, Snapshot } from '../../browser/snapshot-types.js';
import { mapTexts } from '../../browser/snapshot/content.js';
import type { PageRedactor } from './page-redactor.js';

/** Markup writes words in its own way: "Ann Lee" becomes `#edit-ann-lee`. */
const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** A selector with a part blanked out would match nothing, so one that reveals anything is replaced by a path. */
async function replaceSelectors(controls: Control[], driver: Driver, redactor: PageRedactor): Promise<void> {
  const withSelector = controls.filter(({ selector }) => selector);
  if (withSelector.length === 0) return;
  const hidden = [...redactor.masked, ...Object.values(redactor.secrets.values)]
    .map(lettersOf)
    .filter((letters) => letters.length >= SHORTEST_SECRET - 1);
  const reveals = (selector: string): boolean => {
    const letters = lettersOf(selector);
    return redactor.hideSecrets(selector) !== selector || hidden.some((each) => letters.includes(each));
  };
  await Promise.all(
    withSelector
      .filter(({ selector }) => reveals(selector!))
      .map(async (control) => (control.selector = await driver.pathTo(control).catch(() => ':not(*)'))),
  );
}

/** Controls are changed in place, since the driver knows them by identity. */
export async function redactSnapshot(
  snapshot: Snapshot,
  driver: Driver,
  redactor: PageRedactor,
): Promise<Snapshot> {
  const anchors = snapshot.anchors?.listed ?? [];
  const controls = [...new Set([...snapshot.controls, ...anchors.map(({ control }) => control)])];
  const contexts = new Set(
    anchors.flatMap(({ contexts, coveredBy }) => [...contexts, ...(coveredBy ? [coveredBy] : [])]),
  );
  const redact = (text: string): string => redactor.redactName(text);
  // Fields are redacted unless they are named here, so that a new one is safe from the start.
  const redactFields = (object: object, ...except: string[]): void => {
    for (const [key, value] of Object.entries(object)) {
      if (typeof value === 'string' && !except.includes(key)) Object.assign(object, { [key]: redact(value) });
      else if (Array.isArray(value)) Object.assign(object, { [key]: value.map(redact) });
    }
  };
  for (const control of controls) {
    const { value } = control;
    redactFields(control, 'role', 'inputType', 'sorted', 'selector');
    // The browser's reason may quote a piece of the value, or name the nearest numbers that are valid.
    if (control.value !== value) delete control.error;
  }
  for (const context of contexts) {
    context.texts = context.texts.map(redact);
    redactFields(context.row ?? {}, 'node');
  }
  for (const anchor of anchors)
    Object.assign(anchor, { traits: redact(anchor.traits), near: anchor.near.map(redact) });
  await replaceSelectors(controls, driver, redactor);
  const [, site = '', path = ''] = /^(\w+:\/\/[^/]*\/)?(.*)$/s.exec(snapshot.url) ?? [];
  return {
    ...mapTexts(snapshot, redact),
    url: site + redactor.hideSecrets(path),
  };
}
