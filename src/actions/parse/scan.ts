// Finds everything in a reply that could be one of its actions, and ranks each by how clearly it is marked:
//
//   I could click(3) here.     rank: sentence
//   Action: click(5)           rank: labelled, so parse.ts takes this one
import { parseJson } from '../../base/values.js';
import { COPIED_RESULT } from '../history.js';
import type { Argument } from './argument-list.js';
import { type RawCall, matchAt, MAX_BROKEN, readArguments } from './call.js';
import { readBareArguments, readFields } from './foreign-syntax.js';
import { cutObject, findCalls, findNote, repairJson } from './json.js';

/** How clearly a call is marked as the action: inside a sentence, at the start of a line, or after `Action:`. */
export const RANK = { sentence: 0, line: 1, labelled: 2 } as const;

export interface CallCandidate extends RawCall {
  rank: number;
  start: number;
  end: number;
  /** Whether it was written as `ACTION: … | TARGET: …`. */
  asFields?: boolean;
  /** Its label, and whether it is JSON. A call that is repeated in another style is only restated. */
  style: string;
}

export const MAX_CALLS = 200;
const LONG_LINE = 1000;
const LABEL = String.raw`[*_]{0,2} ?[:：](?:\*\*|__)?`;
const NOTE = String.raw`^[ \t>*_#-]{0,8}(?:note|memory(?:[_ ]updated)?|笔记|备注)${LABEL}`;
const ACTION = String.raw`(?:(?:next |final )?action(?:s| ?\d{1,2})?|动作|操作)${LABEL}`;
const TOKEN = new RegExp(
  [
    `(?<note>${NOTE})`,
    String.raw`(?<label>(?:^[ \t>*_#\d.-]{0,8}|(?<=[.!。] ?))${ACTION}(?:\s|\*|\`\`\`[a-z]*\n|\`){0,40}(?:["'“](?=\w+\())?)`,
    String.raw`(?<object>[{｛[]\s{0,40}(?:["'“]\w{1,30}["'”]|(?<!\[)\w{1,30}) ?[:：])`,
    String.raw`(?<string>(?<!\w)"[^"\n]*"|“[^“”\n]*”|(?<!\w)'[^'\n]*'(?!\w))`,
    String.raw`(?<word>(?:double[ -](?=click)|go (?=back))?[a-z_]\w*)`,
  ].join('|'),
  'gim',
);
const ACTION_LINE = new RegExp(`^[ \\t>*_#-]{0,8}${ACTION}`, 'im');
const LINE_START = /(?<=(?:^|\n)(?:[ \t>*`[-]|\d[.)]){0,16})/y;
const NEGATED =
  /(?<=(?:\b(?:not|never|cannot|avoid|already|tried|instead of|rather than)|n['’]t|不要|不能|已经)(?: to| use| call| did)? ?`?)/iy;
const PLURAL = /\(e?s\)/y;
/** Lines such as `click 3` or `scroll down`, which are commands even with no label and no brackets. */
const TERSE = /^(?:\w+ (?:\d+|up|down)|wait|go[ _]?back)$/i;

/** What may stand between two calls of a list, besides punctuation. */
const LIST_WORDS = /^note:.*|\b(?:action|then|and)\b|```\w*/gim;

/** Whether a call follows another as the next item of a list. With words between them, it may be a second thought. */
export function followsInList(text: string, before: CallCandidate, call: CallCandidate): boolean {
  const between = text.slice(before.end, call.start).replace(LIST_WORDS, '');
  return !(call.rank === RANK.sentence ? /[\p{L}/|.\n]/u : /[\p{L}/|]/u).test(between);
}

/** Reads a reply once from left to right, for its note and for everything that could be its action. */
export class ReplyScanner {
  note?: string;
  readonly candidates: CallCandidate[] = [];
  private broken = 0;
  private label = '';
  private labelEnd = -1;

  constructor(
    private readonly text: string,
    private readonly isVerb: (name: string) => boolean,
    private readonly nested = false,
  ) {
    for (let at = 0, token; !this.garbled && (token = matchAt(TOKEN, text, at));) {
      const { note, label, object, word } = token.groups ?? {};
      at = token.index + token[0].length;
      if (note) at = this.readNote(at);
      else if (label) [this.label, this.labelEnd] = [label.replace(/[\d\s]/g, ''), at];
      else if (object) at = this.readObject(token.index);
      else if (word) at = this.readWord(word, token.index);
    }
  }

  get garbled(): boolean {
    return this.broken > MAX_BROKEN;
  }

  private lineEnd(from: number): number {
    const end = this.text.indexOf('\n', from);
    return end < 0 ? this.text.length : end;
  }

  /** The first note runs on to the `Action:` line, if one follows. After the actions, it may begin on the next line. */
  private readNote(from: number): number {
    const end = this.lineEnd(from);
    if (this.note !== undefined) return end;
    const isFirst = this.candidates.length === 0;
    const isEmpty = this.text.slice(from, end).trim() === '';
    const toAction = isFirst || isEmpty ? this.text.slice(end).search(ACTION_LINE) : 0;
    const more = toAction >= 0 ? toAction : isFirst ? 0 : this.text.length - end;
    this.note = this.text
      .slice(from, end + more)
      .replace(/^```\w*$/gm, '')
      .trim();
    return end + more;
  }

  private readObject(start: number): number {
    const cut = cutObject(this.text, start);
    const end = cut?.end ?? this.lineEnd(start);
    let value = cut && parseJson(cut.value);
    if (value === undefined) {
      this.broken++;
      value = cut && repairJson(cut.value);
    }
    this.note ??= findNote(value);
    const calls = findCalls(value, this.isVerb).slice(0, MAX_CALLS + 1);
    if (value === undefined && /action/i.test(this.text.slice(start, end))) calls.push({ verb: '' });
    const rank = start === this.labelEnd ? RANK.labelled : RANK.line;
    for (const call of calls)
      this.add({ ...(typeof call === 'string' ? this.readInner(call) : call), rank, start, end });
    return end;
  }

  private readInner(action: string): RawCall {
    const [only, other] = this.nested
      ? []
      : new ReplyScanner(`Action: ${action}`, this.isVerb, true).candidates;
    return only && !other ? only : { verb: action };
  }

  private readWord(verb: string, start: number): number {
    const after = start + verb.length;
    const known = this.isVerb(verb);
    const bracket = matchAt(/ ?[(（]/y, this.text, after)?.[0];
    if ((!known && bracket?.length !== 1) || matchAt(PLURAL, this.text, after)) return after;

    let rank: number = RANK.sentence;
    if (start === this.labelEnd) rank = RANK.labelled;
    else if (matchAt(LINE_START, this.text, start)) rank = RANK.line;
    if (rank === RANK.sentence && (!known || bracket?.length === 2)) return after;
    const fields = rank === RANK.labelled ? readFields(verb, this.text, after) : undefined;
    if (fields) return this.add({ verb, args: fields.value, rank, start, end: fields.end, asFields: true });
    return bracket
      ? this.readCall(verb, start, after + bracket.length, rank)
      : this.readBareCall(verb, start, rank);
  }

  private readCall(verb: string, start: number, inside: number, rank: number): number {
    const read = readArguments(this.text, inside);
    if (!read) this.broken++;
    const end = read?.end ?? this.lineEnd(inside);
    if (matchAt(COPIED_RESULT, this.text, end)) return this.lineEnd(end);
    const opensSentence = rank === RANK.line && matchAt(/`? (?!then |and |\w+\()\p{L}/uy, this.text, end);
    // In "Answer (in kg)" the parenthesis is an aside, so its words are not taken as text.
    const aside = rank !== RANK.labelled && inside > start + verb.length + 1;
    const args = read?.value.map((arg): Argument =>
      aside && arg.form === 'bare' ? { ...arg, form: 'loose' } : arg,
    );
    return this.add({ verb, args, rank: opensSentence || aside ? RANK.sentence : rank, start, end });
  }

  /** Without parentheses a verb is usually just a word. It counts only on a line that reads as a command. */
  private readBareCall(verb: string, start: number, rank: number): number {
    const after = start + verb.length;
    if (rank === RANK.sentence) {
      const target = /^click$/i.test(verb) && matchAt(/ \[\d{1,9}\]/y, this.text, after)?.[0];
      if (!target) return after;
      return this.add({ verb, args: readBareArguments(target), rank, start, end: after + target.length });
    }
    const end = this.lineEnd(after);
    const rest = this.text
      .slice(after, end)
      .trimEnd()
      .replace(/(?:`{1,3}|\*\*)$/, '');
    const args = readBareArguments(rest);
    const marked = /^ ?[[【;；]/.test(rest);
    const wordy = args.some(({ form, text }) => form === 'loose' && !/^(?:\d+|up|down)$/.test(text));
    if (marked || (rank === RANK.labelled && !wordy)) return this.add({ verb, args, rank, start, end });
    if (rest.length > LONG_LINE) this.broken++;
    if (rank === RANK.labelled || TERSE.test(verb + rest))
      this.add({ verb, args, rank: RANK.sentence, start, end: after });
    return after;
  }

  private add(found: Omit<CallCandidate, 'style'>): number {
    const { rank, start, end } = found;
    if (rank === RANK.sentence && matchAt(NEGATED, this.text, start)) return end;
    const style = `${start === this.labelEnd ? this.label : ''}${/\w/.test(this.text.charAt(start)) ? '' : 'JSON'}`;
    const candidate = { ...found, style };
    // A call on the same line as the one before, or the next in its list, gets at least the rank of that one.
    const before = this.candidates.at(-1);
    const continues =
      before &&
      (!this.text.slice(before.end, start).includes('\n') || followsInList(this.text, before, candidate));
    this.candidates.push(continues ? { ...candidate, rank: Math.max(rank, before.rank) } : candidate);
    return end;
  }
}
