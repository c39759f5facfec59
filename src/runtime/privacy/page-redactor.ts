// Redacts what is said about one page: its snapshot, its address, and what its dialogs said.
//
// A snapshot is many short texts, and none of them alone shows that "4111" is a quarter of a card number. So secrets
// are found in the text of the whole page, as the screenshot's are, and then each piece is hidden wherever it turns up.
import { breaksWithin, type Match, oneLine, partName } from '../../base/redaction.js';
import { escapeRegExp } from '../../base/text.js';
import { LIMITS } from '../../browser/snapshot/frame-types.js';
import type { FrameText } from './in-page/frame-mask.js';
import type { Secrets } from './secrets.js';

const MASKED = '[hidden]';
/** Characters on each side of a piece that tell it from the same characters elsewhere on the page. */
const CONTEXT = 6;
/** Characters at the start or end of a text that are enough to find it on the page. */
const EDGE = 24;
/** A shorter value, such as 12, is too often spelt out by cells that have nothing to do with it. */
const SHORTEST_SPLIT = 3;
const WORD = /\p{N}+(?:[.,]\p{N}+)*|\p{L}{2,}/gu;

/** Lower case that keeps every index valid. `İ` is the one letter whose lower case is longer. */
const lower = (text: string): string => text.replaceAll('İ', 'i').toLowerCase();
/** A snapshot spaces and capitalises text as it is drawn, not as the markup has it. */
const compact = (text: string): string => lower(text).replace(/\s/g, '');

/** The secrets in the text of all of a page's frames, which are read as one: a card's fields may have a frame each. */
export function findOnPage(
  secrets: Secrets,
  frames: FrameText[],
): { text: string; breaks: number[]; matches: Match[] } {
  let text = '';
  const breaks = frames.flatMap((frame) => {
    const offset = text.length;
    text += frame.text;
    return [...frame.breaks.map((at) => offset + at), text.length];
  });
  const isBreak = new Set(breaks);
  const isCoincidence = ({ start, end }: Match): boolean =>
    end - start > 1 && end - start < SHORTEST_SPLIT && isBreak.has(start + 1);
  return { text, breaks, matches: secrets.find(text, breaks).filter((match) => !isCoincidence(match)) };
}

export class PageRedactor {
  /** The name of each stretch of a secret that lies within one node and line. */
  private readonly pieces = new Map<string, string>();
  /** The page's text, with its secrets and without them. */
  private readonly allText: string;
  private readonly publicText: string;
  /** Long text nodes with secrets. A snapshot clips such a node at the edge of the window, even mid-word. */
  private readonly longTexts: { text: string; matches: Match[] }[];
  private readonly shown: string;

  /** `masked` holds the texts within masks, on this page and on earlier ones. */
  constructor(
    readonly secrets: Secrets,
    frames: FrameText[],
    readonly masked: string[],
  ) {
    const { text, breaks, matches } = findOnPage(secrets, frames);
    const isBreak = new Set(breaks);
    let [publicText, from] = ['', 0];
    for (const match of matches) {
      const cuts = breaksWithin(match, isBreak);
      const ends = [...cuts, match.end];
      const stretches = [match.start, ...cuts].map((start, at) => text.slice(start, ends[at]));
      this.addPieces(match.name, stretches.flatMap((stretch) => stretch.split('\n')).map(oneLine));
      [publicText, from] = [`${publicText}${text.slice(from, match.start)}\0`, match.end];
    }
    this.longTexts = breaks
      .map((start, at) => text.slice(start, breaks[at + 1]))
      .filter(({ length }) => length > LIMITS.value / 2)
      .map((nodeText) => ({ text: lower(oneLine(nodeText)), matches: secrets.find(oneLine(nodeText)) }))
      .filter(({ matches }) => matches.length > 0);
    this.allText = compact(text);
    this.publicText = compact(publicText + text.slice(from));
    this.shown = oneLine(frames.flatMap((frame) => frame.shown).join(' '));
  }

  hideSecrets(text: string): string {
    return this.secrets.hide(text, this.findSecrets(text));
  }

  findSecrets(text: string): Match[] {
    return [...this.secrets.find(text), ...this.findPieces(text), ...this.findClipped(text)];
  }

  /** Also hides what a control's name has from a masked label, child or option, unless the page shows it anyway. */
  redactName(name: string): string {
    let result = name;
    for (const masked of this.masked) {
      // A long name is cut short, so its start is enough.
      const start = masked.slice(0, EDGE);
      if (result.includes(start) && !this.shown.includes(masked))
        result = result.replace(new RegExp(`${escapeRegExp(masked)}|${escapeRegExp(start)}.*…`, 'g'), MASKED);
    }
    return this.hideSecrets(result);
  }

  /**
   * For a sentence of ours that quotes the page, such as a dialog's message. A script can put masked text into any
   * words of its own, so each word of the quotation is hidden if the page has it only within a mask.
   */
  redactMessage(message: string): string {
    const wordsOf = (text: string): Set<string> => new Set(lower(text).match(WORD));
    const [masked, shown] = [wordsOf(this.masked.join(' ')), wordsOf(this.shown)];
    const isPrivate = (word: string): boolean => masked.has(lower(word)) && !shown.has(lower(word));
    // Placeholders and escapes such as \n are matched too, so that they are passed over whole.
    const tokens = new RegExp(String.raw`\$\{\w+\}|${escapeRegExp(MASKED)}|\\.|${WORD.source}`, 'gu');
    return this.hideSecrets(message).replace(/"(?:[^"\\]|\\.)*"/g, (quotation) =>
      this.redactName(quotation).replace(tokens, (token) => (isPrivate(token) ? MASKED : token)),
    );
  }

  private addPieces(name: string, pieces: string[]): void {
    const value = lower(oneLine(this.secrets.hiddenText(name) ?? ''));
    let from = 0;
    for (const piece of pieces.map(lower).filter((each) => /[\p{L}\p{N}]/u.test(each))) {
      const start = value.indexOf(piece, from);
      if (start >= 0) from = start + piece.length;
      const part = start >= 0 ? partName(name, { start, end: from }) : `${name}_part`;
      if (!this.pieces.has(piece)) this.pieces.set(piece, pieces.length === 1 ? name : part);
    }
  }

  /** A piece is left alone where the characters round it show that it is other text: the "Ada" of "Ada Byron". */
  private findPieces(text: string): Match[] {
    const found: Match[] = [];
    const lowered = lower(text);
    for (const [piece, name] of this.pieces)
      for (
        let start = lowered.indexOf(piece);
        start >= 0;
        start = lowered.indexOf(piece, start + piece.length)
      ) {
        const end = start + piece.length;
        const [wide, narrow] = [CONTEXT, 1].map((reach) =>
          compact(text.slice(Math.max(0, start - reach), end + reach)),
        );
        if (
          [wide!, narrow!].some((context) => context !== compact(piece) && this.publicText.includes(context))
        )
          continue;
        // A letter beside it makes another word, unless the page has it there too, from the neighbouring node.
        const isInWord = /[\p{L}\p{N}.@_-]/u.test((text[start - 1] ?? '') + (text[end] ?? ''));
        if (!isInWord || this.allText.includes(narrow!)) found.push({ start, end, name });
      }
    return found;
  }

  /** What is left of a secret at the start or the end of a clipped text. */
  private findClipped(text: string): Match[] {
    if (text.length < EDGE || this.longTexts.length === 0) return [];
    return [0, text.length - EDGE].flatMap((edgeAt) => {
      const edge = lower(text.slice(edgeAt, edgeAt + EDGE));
      if (this.publicText.includes(compact(edge))) return [];
      return this.longTexts.flatMap((long) => {
        const at = long.text.indexOf(edge);
        const shift = edgeAt - at;
        return (at < 0 ? [] : long.matches)
          .filter(({ start, end }) => start < at + EDGE && end > at)
          .map(({ name, start, end }) => {
            const span = { start: Math.max(0, start + shift), end: Math.min(text.length, end + shift) };
            const part = { start: span.start - shift - start, end: span.end - shift - start };
            return { ...span, name: part.end - part.start === end - start ? name : partName(name, part) };
          });
      });
    });
  }
}
