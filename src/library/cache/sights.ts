// What is kept of a whole page: enough to tell whether it is still the one that the steps were made for.
import type { Surroundings } from '../../browser/in-page/hands-purpose.js';
import type { Snapshot } from '../../browser/snapshot-types.js';
import type { Secrets } from '../../site/secrets.js';
import { digest, type Entry, type Sight } from './entry.js';
import type { GoalWords } from './goal-words.js';

const MOST_GAINED = 40;
const TROUBLE =
  /error|invalid|incorrect|wrong|fail|denied|declined|required|unable|could ?n.t|can ?n.t|not found|out of stock|错误|失败|无效|エラー|fehler|erreur|ошибка/i;

type Effect = Pick<Entry['end'], 'gained' | 'echoes' | 'changed'>;

export const textsOf = ({ lines }: Snapshot): string[] =>
  lines.flatMap((line) => (typeof line === 'string' ? line : line.name) || []);

function addressOf({ url }: Snapshot): string {
  const { hostname, pathname, search, hash } = new URL(url);
  return hostname + pathname + search + hash;
}

export function wholeOf(page: Snapshot): string {
  const lines = page.lines.map((line) =>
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
          line.hints?.filter((hint) => hint !== 'focused').join() || '',
        ],
  );
  return digest(addressOf(page), lines);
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
  return { address: digest(words.blur(path)), facts: factsOf(page, words) };
}

export function fits(sight: Sight, page: Snapshot, words: GoalWords): boolean {
  const { address, facts } = sightOf(page, words);
  return address === sight.address && sight.facts.every((fact) => facts.includes(fact));
}

export function focusOf({ role, labels }: Surroundings, words: GoalWords, secrets: Secrets): string {
  return digest(
    role,
    labels.map((label) => words.blur(secrets.hide(label))),
  );
}

function newLines(before: Snapshot, after: Snapshot): string[] {
  const old = new Set(textsOf(before));
  return [...new Set(textsOf(after))].filter((line) => !old.has(line));
}

export function effectOf(before: Snapshot, after: Snapshot, words: GoalWords): Effect {
  const lines = newLines(before, after);
  const digests = (some: string[]): string[] => [
    ...new Set(some.slice(0, MOST_GAINED).map((line) => digest(words.blur(line)))),
  ];
  return {
    gained: digests([...lines.filter((line) => TROUBLE.test(line)), ...lines]),
    echoes: digests(lines.filter((line) => line.includes('${'))),
    changed: wholeOf(before) !== wholeOf(after),
  };
}

/** Whether the last step did what it did when the model judged the goal reached. */
export function hadEffect(
  { gained, echoes, changed }: Effect,
  before: Snapshot,
  after: Snapshot,
  words: GoalWords,
): boolean {
  const lineDigest = (line: string): string => digest(words.blur(line));
  const fresh = newLines(before, after);
  if (fresh.some((line) => TROUBLE.test(line) && !gained.includes(lineDigest(line)))) return false;
  if (gained.length === 0) return fresh.length === 0 && changed === (wholeOf(before) !== wholeOf(after));

  const present = new Set(textsOf(after).map(lineDigest));
  if (echoes.length > 0 && echoes.every((line) => present.has(line))) return true;
  return 2 * gained.filter((line) => present.has(line)).length > gained.length;
}
