import { escapeRegExp } from '../../../base/text.js';
import { PLACEHOLDER } from '../../../runtime/privacy/secrets.js';

const TOKEN = /[\p{L}\p{N}]*\$\{\w+\}[\p{L}\p{N}]*|\p{N}+(?:[.,]\p{N}+)*|[\p{L}\p{M}]+/gu;
const NUMBER = /\$\{\w+\}|\p{N}+(?:[.,]\p{N}+)*/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const FILLER = /^(the|and|for|with|from|that|this|then|into|your|its|to|of|in|on|at|a|an|my|it|is|as|by)$/;
/** These say how to work a page, and nothing of what to choose. */
const HANDLING =
  /^(please|click|press|tap|hit|open|go|visit|type|enter|fill|write|select|choose|pick|set|turn|tick|add|put|use|using|one|out|up|sign|log|search|submit|save|button|link|field|box|form|page|menu|tab|row|s|[请把将的到在里中和并为后然再点击打开输入填写选择按钮])$/;
const CONDITION = /^(if|unless|when|whichever|or|not|than)$/;

/** A script that has no spaces is read in overlapping pairs of signs. */
function tokensOf(text: string): string[] {
  return (text.match(TOKEN) ?? []).flatMap((token) =>
    UNSPACED.test(token) && token.length > 2 && !token.includes('${')
      ? Array.from({ length: token.length - 1 }, (_, at) => token.slice(at, at + 2))
      : [token],
  );
}

/** What a goal names, which is what a page must go on saying for the same steps to serve it. */
export class GoalWords {
  private readonly words: Set<string>;
  /** Names, numbers and values of `data`. */
  private readonly particulars: Set<string>;

  constructor(readonly goal: string) {
    const tokens = tokensOf(goal);
    const lower = (some: string[]): Set<string> =>
      new Set(some.map((token) => token.toLowerCase()).filter((token) => !FILLER.test(token)));
    this.words = lower(tokens);
    this.particulars = lower(
      tokens.filter((token, at) => /^[\p{N}$]/u.test(token) || (at > 0 && /^\p{Lu}/u.test(token))),
    );
  }

  /** A value of `data` counts as named, whether or not the goal spells its name. */
  in(text: string): string[] {
    return tokensOf(text.toLowerCase()).filter(
      (token) => this.words.has(token) || /^\$\{(?!earlier_)\w+\}$/.test(token),
    );
  }

  particularsIn(text: string): string[] {
    const found = new Set(tokensOf(text.toLowerCase()));
    return [...this.particulars].filter((token) => found.has(token));
  }

  /**
   * Whether the goal says nothing beyond some texts. Any word that is left over, in whatever language, may have had
   * the model judge by something else: "if", "the newest", "as the note says".
   */
  isSpeltBy(texts: string[]): boolean {
    const signsOf = (token: string): string[] => (UNSPACED.test(token) ? [...token] : [token]);
    const spelt = new Set(texts.flatMap((text) => this.in(text)).flatMap(signsOf));
    return [...this.words]
      .flatMap(signsOf)
      .every((word) => HANDLING.test(word) || (spelt.has(word) && !CONDITION.test(word)));
  }

  /** Counts, prices and times come and go; a number that the goal names does not. */
  blur(text: string): string {
    return text.replace(NUMBER, (number) =>
      /^\$\{(?!earlier_)/.test(number) || this.words.has(number) ? number : '#',
    );
  }

  /** Whether a text comes from the goal and `data` alone, and so cannot be out of date. */
  gives(text: string): boolean {
    return text
      .replace(PLACEHOLDER, '\0')
      .split('\0')
      .map((part) => part.trim())
      .filter((part) => /[\p{L}\p{N}]/u.test(part))
      .every((part) =>
        new RegExp(`(?<![a-z\\d]|\\d[.,])${escapeRegExp(part)}(?![a-z\\d]|[.,]\\d)`, 'i').test(this.goal),
      );
  }
}
