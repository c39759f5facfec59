// How well a model's description fits a control.
import { isControl, textOf } from '../../browser/snapshot/content.js';
import type { Block, Control } from '../../browser/snapshot-types.js';
import { countShared, fold, wordsOf } from './words.js';

/** Words for what kind of thing it is, which its name would not hold. */
const GENERIC =
  /\b(the|an?|button|link|icon|field|input|text ?box|box|bar|checkbox|radio|drop-?down|menu|item|tab|option|switch|toggle|labell?ed|row)\b|按钮|链接|图标|输入框|复选框|下拉框|菜单|框/g;
/** Generic words that reliably name a kind of control, each with the roles that it stands for. */
const KINDS: [RegExp, RegExp][] = [
  [/\b(check ?box|radio|switch|toggle)\b|[复单]选框/, /checkbox|radio|switch/],
  [
    /\b(field|input|(text|search) ?(box|bar)|drop-?down)\b|(输入|搜索|下拉)框/,
    /box$(?<!checkbox)|spinbutton/,
  ],
  [/\b(button|icon)\b|按钮|图标/, /^(button|clickable)$/],
];
/** What names the surroundings, as in "Delete on the row of Order 12" and "订单12的删除". */
const SURROUNDINGS =
  / (?:in|on|of|for|at|next to|beside|near|under|below|above|after|before|(?:to the )?(?:left|right) of) .*| ?\(.*|^.*(?:的| row )/g;
/** Phrases that are not the row's own words: "below Order 12" is in another row, and "row 2" holds no 2. */
const ELSEWHERE =
  /\b(?:below|above|under|after|before) .*|.*[上下][面方]|\b(?:row|line|item|column) \d+|\d+(?:st|nd|rd|th) \w+|第\d+|\b(?:in|on|of|for|at|to|next to)\b/g;
const QUOTED = /(?<![a-z])["“'‘「](.+?)["”'’」](?![a-z])/;
/** The fit when all of one's words are among the other's, as with "Remove" and "Remove the blue kettle". */
export const CONTAINED = 0.7;

export interface Fit {
  /** From 0 to 1, where 1 is the same words. Absent if the control is called nothing. */
  name?: number;
  /** How many of the description's words are in its name, its row or the heading over it. */
  surroundings: number;
  /** Whether it is of the kind described, if one was. */
  isOfKind: boolean;
}

/** What a person would call a control by: its name, or what is drawn on it. */
function namesOf({ name, value, placeholder, title, icon }: Control): string[] {
  return [name, value, placeholder, title, icon].flatMap((text) => text || []);
}

const bareWordsOf = (text: string): Set<string> => wordsOf(fold(text).replace(GENERIC, ' '));

function likeness(these: Set<string>, those: Set<string>): number {
  const shared = countShared(these, those);
  if (shared === 0) return 0;
  const share = shared / Math.max(these.size, those.size);
  return shared === Math.min(these.size, those.size) ? CONTAINED + (1 - CONTAINED) * share ** 2 : share;
}

/** For each control, the words of its row or card and of the heading over it. */
function wordsRound(blocks: Block[]): Map<Control, Set<string>> {
  const round = new Map<Control, Set<string>>();
  let heading = '';
  for (const { items } of blocks) {
    let words = wordsOf(heading);
    for (const item of items) {
      if (item.kind === 'heading') words = wordsOf((heading = item.text));
      for (const word of wordsOf(textOf(item))) words.add(word);
      if (isControl(item)) round.set(item, words);
    }
  }
  return round;
}

/** Reads a description, for judging the controls in `blocks`. */
export function fitTo(description: string, blocks: Block[]): (control: Control) => Fit {
  const whole = fold(description);
  const head = QUOTED.exec(whole)?.[1] ?? whole.replace(SURROUNDINGS, '');
  const [all, bareAll] = [wordsOf(whole), bareWordsOf(whole)];
  const [headWords, bareHead] = [wordsOf(head), bareWordsOf(head)];
  const clues = bareWordsOf(whole.replace(ELSEWHERE, ' '));
  const roles = KINDS.find(([said]) => said.test(whole.replace(SURROUNDINGS, '')))?.[1];
  const round = wordsRound(blocks);

  function fitOf(name: string, isOfKind: boolean): number {
    const [words, bare] = [wordsOf(name), bareWordsOf(name)];
    // A name such as "Add to cart" or "Terms of use" only looks as if it named surroundings.
    if (likeness(all, words) === 1 || likeness(bareAll, bare) === 1) return 1;
    if (likeness(headWords, words) === 1) return 1;
    // "The checkbox for Order 12" has no name apart from its surroundings, so those are compared with the control's name.
    return likeness(bareHead.size === 0 && isOfKind ? clues : bareHead, bare);
  }

  return (control) => {
    const names = namesOf(control);
    const isOfKind = roles?.test(control.role) ?? false;
    const own = wordsOf(names.join(' '));
    return {
      name: names.length > 0 ? Math.max(...names.map((name) => fitOf(name, isOfKind))) : undefined,
      surroundings: [...clues].filter((word) => own.has(word) || round.get(control)?.has(word)).length,
      isOfKind,
    };
  };
}
