// What is kept of a whole page: enough to tell whether it is still the one that the steps were made for.
import type { Surroundings } from '../../../browser/in-page/input/element-intent.js';
import type { Snapshot } from '../../../browser/snapshot-types.js';
import type { Secrets } from '../../../runtime/privacy/secrets.js';
import { hintsOf, linesOf } from '../../../routes/text/page-text.js';
import { textOf } from '../blocks.js';
import { digest, type Effect, type Sight } from './entry.js';
import type { GoalWords } from './goal-words.js';

const MOST_GAINED = 40;
const LEAST_SHARED = 0.8;
const TROUBLE =
  /error|invalid|incorrect|wrong|fail|denied|declined|required|unable|could ?n.t|can ?n.t|not found|out of stock|错误|失败|无效|エラー|fehler|erreur|ошибка/i;

const wholes = new WeakMap<Snapshot, string>();

export const textsOf = (page: Snapshot): string[] => linesOf(page).map(textOf).filter(Boolean);

function addressOf({ url }: Snapshot): string {
  const { hostname, pathname, search, hash } = new URL(url);
  return hostname + pathname + search + hash;
}

function wholeOf(page: Snapshot): string {
  if (wholes.has(page)) return wholes.get(page)!;
  const lines = linesOf(page).map((line) =>
    typeof line === 'string'
      ? line
      : [
          line.role,
          line.name,
          line.value,
          line.filled,
          line.checked,
          line.selected,
          line.options,
          hintsOf(line)
            .filter((hint) => hint !== 'focused')
            .join() || '',
        ],
  );
  return wholes.set(page, digest(addressOf(page), lines)).get(page)!;
}

function factsOf(page: Snapshot, words: GoalWords): string[] {
  // A box that was ticked already needed no step, and does now if it is not.
  const settings = page.controls
    .filter(
      ({ name, checked, value }) =>
        (checked ?? value) && (words.in(name).length > 0 || words.in(value ?? '').length > 0),
    )
    .filter(({ value }) => !value || words.gives(value))
    .map(({ role, name, checked, value }) => digest(role, words.blur(name), checked, value));
  return [
    ...new Set([...words.particularsIn(textsOf(page).join('\n')).map((word) => digest(word)), ...settings]),
  ];
}

export function sightOf(page: Snapshot, words: GoalWords): Sight {
  // Ids and tokens in an address differ from visit to visit.
  const path = addressOf(page)
    .replace(/\?[^#]*/, '')
    .replace(/\b(?=[\w-]*\d)[\w-]{8,}/g, '0');
  return { address: digest(words.blur(path)), facts: factsOf(page, words), whole: wholeOf(page) };
}

export function fits(kept: Sight, now: Sight): boolean {
  return now.address === kept.address && kept.facts.every((fact) => now.facts.includes(fact));
}

export function focusOf({ role, labels }: Surroundings, words: GoalWords, secrets: Secrets): string {
  return digest(
    role,
    labels.map((label) => words.blur(secrets.hide(label))),
  );
}

/** A line that is there once more than it was is new. */
function newLines(before: Snapshot, after: Snapshot): string[] {
  const left = new Map<string, number>();
  for (const line of textsOf(before)) left.set(line, (left.get(line) ?? 0) + 1);
  return textsOf(after).filter((line) => left.set(line, (left.get(line) ?? 0) - 1).get(line)! < 0);
}

function digestsOf(lines: string[], words: GoalWords): string[] {
  return [...new Set(lines.map((line) => words.blur(line)))]
    .slice(0, MOST_GAINED)
    .map((line) => digest(line));
}

const troubleIn = (lines: string[]): string[] => lines.filter((line) => TROUBLE.test(line));

export function effectOf(before: Snapshot, after: Snapshot, words: GoalWords): Effect {
  const lines = newLines(before, after);
  return {
    gained: digestsOf([...troubleIn(lines), ...lines], words),
    echoes: digestsOf(
      lines.filter((line) => /\$\{(?!earlier_)/.test(line)),
      words,
    ),
    changed: wholeOf(before) !== wholeOf(after),
  };
}

/** Whether a step took hold as it once did, and met no new error. */
export function wentWell(kept: Effect, before: Snapshot, after: Snapshot, words: GoalWords): boolean {
  return (
    kept.changed === (wholeOf(before) !== wholeOf(after)) &&
    digestsOf(troubleIn(newLines(before, after)), words).every((line) => kept.gained.includes(line))
  );
}

/** Whether the last step brought what it did when the model judged the goal reached, and little else. */
export function endsAlike(kept: Effect, now: Effect): boolean {
  // What else a value brings, such as its search results, differs from value to value.
  if (kept.echoes.length > 0) return kept.echoes.every((line) => now.echoes.includes(line));
  const shared = now.gained.filter((line) => kept.gained.includes(line)).length;
  return shared >= LEAST_SHARED * Math.max(kept.gained.length, now.gained.length);
}
