// Takes the reasoning and the tags out of a reply. A tag is any delimiter such as `<think>`, `[THINK]` or `<|end|>`.
// Every family of models has its own, so the rule does not depend on knowing them: a block between two tags is
// reasoning unless its name says that it holds the answer.
//
//   <musing>Action: click(2)</musing><answer>click(3)</answer>   becomes   click(3)
import { matchAt, MAX_BROKEN, readArguments } from './call.js';
import { xmlCallsToJson } from './xml-calls.js';

/** Put before a call that was in a box or tag. The `>` tells it from a model's own `Action:`, to detect a restated call. */
const WRAPPED = '\n> Action: ';
const ANSWER_NAME =
  /answer|action|tool|call|response|final|output|solution|result|reply|note|memory|box|point|ref/i;
const REASONING_NAME = /think|thought|reason|analysis/i;

const TAG = String.raw`[<◁]\|?\/?[A-Za-z][\w:-]{0,40}\|?[>▷]|\[\/?[A-Z_]{4,30}\]`;
const JSON_STRING = String.raw`(?<=[[(,:=] ?)"(?:[^"\\\n]|\\.)*"(?= ?[),}\]])`;
const TAG_OR_TEXT = new RegExp(String.raw`(?<tag>${TAG})|${JSON_STRING}|\b(?<verb>\w{1,30})\(`, 'g');
const SPECIAL_TOKEN = /<\|\w{1,30}\|>/g;
const LINE_START = /(?<=(?:^|\n|[>▷])[ \t]{0,8})/y;

interface Tag {
  name: string;
  closes: boolean;
}

/** The tags of a reply. One inside a call's text or a JSON string is text, as when the model types HTML. */
function* tagsOf(text: string, isVerb: (name: string) => boolean): Generator<RegExpExecArray> {
  for (let at = 0, broken = 0, found; (found = matchAt(TAG_OR_TEXT, text, at));) {
    at = found.index + found[0].length;
    const { tag, verb } = found.groups ?? {};
    if (tag) yield found;
    if (!verb || !isVerb(verb) || broken > MAX_BROKEN) continue;
    const call = readArguments(text, at);
    if (!call) broken++;
    else if (call.value.some(({ form }) => form === 'quoted')) at = call.end;
  }
}

/** `</think>`, `[/THINK]`, `<|end_of_think|>`, `<|think_end|>` and `<think|>` all close the block named "think". */
function readTag(text: string): Tag {
  const words: string[] = text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return {
    name: words.filter((word) => !/^(begin|start|end|of)$/.test(word)).join('_'),
    closes: text.includes('/') || words.includes('end') || /^<\w+\|>$/.test(text),
  };
}

/** OpenAI's open models head each part with its channel, and some servers strip all of that but the words. */
const channelsToTags = (text: string): string =>
  text.replace(
    /(?:<\|end\|>\s{0,4})?(?:<\|start\|>assistant)?<\|channel\|>(\w{1,30})[^<\n]{0,80}<\|message\|>|assistant(final)/g,
    (_, channel?: string) => (channel === 'analysis' ? '<think>' : '</think>'),
  );

const boxesToLabels = (text: string, isVerb: (name: string) => boolean): string =>
  text
    .replace(/(?<!["'] ?)<\|begin_of_box\|>(?= ?(\w{1,30}) ?[(（[;])/g, (_, word: string) =>
      isVerb(word) ? WRAPPED : '',
    )
    .replaceAll('<|end_of_box|><|begin_of_box|>', '\n')
    .replace(/<\|(?:begin|end)_of_box\|>/g, '');

/** The reply without its reasoning and tags. A box or tag that holds an action becomes an `Action:` label. */
export function unwrap(reply: string, isVerb: (name: string) => boolean): string {
  const text = xmlCallsToJson(boxesToLabels(channelsToTags(reply.replace(/\r\n/g, '\n')), isVerb));
  let kept: string[] = [];
  /** For each open tag, where in `kept` its block begins. Inline markup, such as `<b>`, is text and begins none. */
  const open = new Map<string, number | undefined>();
  let from = 0;
  for (const { 0: whole, index } of tagsOf(text, isVerb)) {
    kept.push(text.slice(from, index));
    from = index + whole.length;
    const { name, closes } = readTag(whole);
    const isReasoning = REASONING_NAME.test(name);
    if (!isReasoning && ANSWER_NAME.test(name)) kept.push(answerTag(whole, closes, text, from, isVerb));
    else if (!closes) {
      const beginsBlock = isReasoning || matchAt(LINE_START, text, index);
      if (open.get(name) === undefined) open.set(name, beginsBlock ? kept.length : undefined);
      kept.push(isReasoning ? '' : whole);
    } else {
      // A bare `<|end|>` closes the reasoning, if any is open.
      const closed = name || ([...open.keys()].find((each) => REASONING_NAME.test(each)) ?? name);
      const start = open.get(closed);
      if (start !== undefined) kept.splice(start, Infinity, '\n');
      // A lone closing tag means that the reply began inside the reasoning, unless it only ends the reply.
      else if (!open.has(closed) && (isReasoning || !matchAt(/\s*$/y, text, from))) kept = [];
      else if (open.has(closed)) kept.push(whole);
      open.delete(closed);
    }
  }
  kept.push(text.slice(from));

  const unclosed = [...open].find(([name]) => REASONING_NAME.test(name))?.[1];
  if (unclosed !== undefined) kept.push('\n', conclusion(kept.splice(unclosed).join(''), isVerb));
  return kept.join('').replace(SPECIAL_TOKEN, '');
}

/** What stands in place of a tag that may hold the answer. Before anything but an action, it is only text. */
function answerTag(
  tag: string,
  closes: boolean,
  text: string,
  after: number,
  isVerb: (name: string) => boolean,
): string {
  if (/box|point|ref/i.test(tag)) return tag;
  if (closes) return '\n';
  if (/note|memory/i.test(tag)) return '\nNote: ';
  const [, opening, word = ''] = matchAt(/\s*(?:([{`[<]|note|action)|(\w+))/iy, text, after) ?? [];
  if (!opening && !isVerb(word)) return tag;
  return /action|call/i.test(tag) ? WRAPPED : '\n';
}

/** If reasoning is never closed, only the last line can be the action. A note just before it is kept too. */
function conclusion(reasoning: string, isVerb: (name: string) => boolean): string {
  const lines = reasoning.split('\n').filter((line) => /[\p{L}\p{N}]/u.test(line) && !line.startsWith('```'));
  const [last = '', before = ''] = lines.reverse();
  const isAction = (line: string): boolean => {
    const word = /^\W*(\w+)/.exec(line)?.[1] ?? '';
    return isVerb(word) || /^action$/i.test(word);
  };
  // The last of several actions must not run without those before it.
  if (!isAction(last) || /^\W*action\b/i.test(before)) return '';
  return /^\W*note\b/i.test(before) ? `${before}\n${last}` : last;
}
