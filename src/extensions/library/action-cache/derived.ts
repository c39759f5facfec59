// Which of the model's choices the goal alone does not explain. Those it took from what it saw.
import type { Snapshot } from '../../../browser/snapshot-types.js';
import { mentions } from '../../../base/text.js';
import { PLACEHOLDER } from '../../../runtime/privacy/secrets.js';
import { ASSENT, EVERYDAY, spaced } from '../approvals/words.js';
import { argumentOf, marksOf, type Move } from './entry.js';
import type { GoalWords } from './goal-words.js';
import { FIELDS } from './marks.js';
import { textsOf } from './sights.js';

const NO_ANSWER = /^(|done|ok|finished|complete|completed|success|完成|已完成)[.!。]?$/i;
const ASKS =
  /[?？]|\b(what|which|who|when|where|whether|how|report|tell|say|read|return|give|get|status|state)\b|什么|多少|哪|是否|告诉|报告|状态/i;
/** Buttons that only carry on with what was begun. */
const ONWARD = /^(next|save|done|close)\b|^(下一步|保存)$/;

export interface Moment {
  page: Snapshot;
  move?: Move;
  /** The texts by which its targets are found again. */
  named: string[];
}

/** Whether a move picks something that the goal does not name. */
function isOwnChoice(move: Move, words: GoalWords): boolean {
  if (move.verb === 'press') return !/^(Enter|Tab|Escape)$/i.test(move.key) && !words.gives(move.key);
  if (move.verb === 'scroll' || move.verb === 'hover') return false;
  return marksOf(move).some(({ by, role, name }) => {
    if (by !== 'place') return by === 'list';
    const isOnward = [ASSENT, EVERYDAY, ONWARD].some((kind) => kind.test(spaced(name)));
    return !(/^(type|select)$/.test(move.verb) || FIELDS.test(role) || isOnward || words.in(name).length > 0);
  });
}

/** For each moment, of which the last is the ending, whether it holds only while all so far is unchanged. */
export function derivedAmong(moments: Moment[], answer: string, words: GoalWords): boolean[] {
  const said = moments.map(({ move }) => (move && move.verb !== 'wait' ? argumentOf(move) : ''));
  const lastChoice = words.isSpeltBy([...said, ...moments.flatMap(({ named }) => named)])
    ? moments.findLastIndex(({ move }) => move && isOwnChoice(move, words))
    : moments.length;
  const derived = moments.map((_, at) => at <= lastChoice);

  const isAnswer = !NO_ANSWER.test(answer.trim()) || ASKS.test(words.goal.replace(PLACEHOLDER, ''));
  moments.forEach(({ move }, at) => {
    const isEnd = at === moments.length - 1;
    const text = isEnd ? answer : said[at]!;
    if (isEnd ? !isAnswer : move?.verb === 'press' || words.gives(text)) return;
    derived[at] = true;
    // If the page that it was read from has changed, the model must take over while it can still read it.
    const source = moments
      .slice(0, at + 1)
      .findLastIndex(({ page }) => text.trim() && mentions(textsOf(page).join(' '), text));
    if (source >= 0) derived[source] = true;
  });
  return derived;
}
