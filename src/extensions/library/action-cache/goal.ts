// The cache's one use of a goal's words: does the goal say anything that the recorded steps do not?
//
// "Add ${product} to the cart" is covered by a click on "Add to cart" in the row of ${product}. In "Open the cheapest",
// "cheapest" is left over, so the model judged by something on the page, and only the very same page may be replayed.
// The lists below fail safe: a word that is not on them, in any language, counts as left over.
import { mentions } from '../../../base/text.js';
import { SECRET_PLACEHOLDER } from '../../../runtime/privacy/secrets.js';

const TOKEN = /[\p{L}\p{N}]*\$\{\w+\}[\p{L}\p{N}]*|\p{N}+(?:[.,]\p{N}+)*|[\p{L}\p{M}]+/gu;
const NUMBER = /\$\{\w+\}|\p{N}+(?:[.,]\p{N}+)*/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const FILLER = /^(the|and|for|with|from|that|this|then|into|your|its|to|of|in|on|at|a|an|my|it|is|as|by)$/;
/** These say how to work a page, and nothing of what to choose. */
const HANDLING =
  /^(please|click|press|tap|hit|open|go|visit|type|enter|fill|write|select|choose|pick|set|turn|tick|add|put|use|using|one|out|up|sign|log|search|submit|save|button|link|field|box|form|page|menu|tab|row|s|[请把将的到在里中和并为后然再点击打开输入填写选择按钮])$/;
/** Left over even if a row happens to hold them. */
const CONDITION = /^(if|unless|when|whichever|or|not|than)$/;

/** A script that has no spaces is read in overlapping pairs of characters. */
function wordsIn(text: string): string[] {
  const tokens = (text.toLowerCase().match(TOKEN) ?? []).flatMap((token) =>
    UNSPACED.test(token) && token.length > 2 && !token.includes('${')
      ? Array.from({ length: token.length - 1 }, (_, at) => token.slice(at, at + 2))
      : [token],
  );
  return tokens.filter((token) => !FILLER.test(token));
}

export class Goal {
  private readonly words: Set<string>;

  /** A name in `data` counts as a word of the goal, whether or not its text holds it. */
  constructor(
    private readonly text: string,
    dataNames: string[],
  ) {
    this.words = new Set([text, ...dataNames.map((name) => `\${${name}}`)].flatMap(wordsIn));
  }

  /** The words of a text that are the goal's. */
  sharedWith(text: string): string[] {
    return wordsIn(text).filter((word) => this.words.has(word));
  }

  /** Whether a control's name is made of the goal's words alone. */
  names(name: string): boolean {
    const words = wordsIn(name);
    return words.length > 0 && words.every((word) => this.words.has(word));
  }

  /** Whether a text to type comes from the goal and `data` alone, and so cannot be out of date. */
  supplies(text: string): boolean {
    const parts = text.replace(SECRET_PLACEHOLDER, '\0').split('\0');
    return parts.every((part) => !/[\p{L}\p{N}]/u.test(part) || mentions(this.text, part));
  }

  /** Whether no word of the goal is left over once those of `texts` are struck out. */
  isCoveredBy(texts: string[]): boolean {
    const split = (word: string): string[] => (UNSPACED.test(word) ? [...word] : [word]);
    const covered = new Set(texts.flatMap((text) => this.sharedWith(text)).flatMap(split));
    return [...this.words]
      .flatMap(split)
      .every((word) => HANDLING.test(word) || (covered.has(word) && !CONDITION.test(word)));
  }

  /** Counts, prices and times come and go, as do the values of earlier calls. A number that the goal names does not. */
  maskFigures(text: string): string {
    return text.replace(NUMBER, (number) =>
      /^\$\{(?!earlier_)/.test(number) || this.words.has(number) ? number : '#',
    );
  }
}
