import { matchAt } from './call.js';

/** A string argument is matched whole, so that a tag inside one stays text. */
const STRING_OR_TAG =
  /(?<=[(,:=] ?)"(?:[^"\\\n]|\\.)*"(?= ?[),}\]])|[<◁](\/?)(think|thinking|reasoning|answer|action|tool_call)[>▷]/gi;

/** The reply without its reasoning and markers. A box or tag that holds an action becomes an `Action:` label. */
export function unwrap(reply: string, isVerb: (name: string) => boolean): string {
  const text = reply
    .replace(/\r\n/g, '\n')
    .replace(/(?<!["'] ?)<\|begin_of_box\|>(?= ?(\w{1,30}) ?[(（[;])/g, (_, word: string) =>
      isVerb(word) ? '\nAction: ' : '',
    )
    .replaceAll('<|end_of_box|><|begin_of_box|>', '\n')
    .replace(/<\|\w{1,30}\|>/g, '');

  let kept = '';
  let reasoning: string | undefined;
  let from = 0;
  const add = (part: string): void => {
    if (reasoning === undefined) kept += part;
    else reasoning += part;
  };
  for (const { 0: whole, 1: slash, 2: tag, index } of text.matchAll(STRING_OR_TAG)) {
    if (tag === undefined) continue;
    const thinking = /^(think|reason)/i.test(tag);
    // Before anything but an action, `<action>` or `<answer>` is only text.
    const next = matchAt(/\s*(?:([{`]|note|action)|(\w+))/iy, text, index + whole.length);
    if (!thinking && !slash && !next?.[1] && !isVerb(next?.[2] ?? '')) continue;
    add(text.slice(from, index));
    from = index + whole.length;
    if (!thinking) add(slash || /answer/i.test(tag) ? '\n' : '\nAction: ');
    else if (!slash) reasoning ??= '';
    else {
      // A lone closing tag means that the reply began inside the reasoning.
      kept = reasoning === undefined ? '' : `${kept}\n`;
      reasoning = undefined;
    }
  }
  add(text.slice(from));
  return reasoning === undefined ? kept : `${kept}\n${conclusion(reasoning, isVerb)}`;
}

/** If a reasoning tag is never closed, only the last line can be the action. A note just before it is kept too. */
function conclusion(reasoning: string, isVerb: (name: string) => boolean): string {
  const lines = reasoning.split('\n').filter((line) => /[\p{L}\p{N}]/u.test(line) && !line.startsWith('```'));
  const [last = '', before = ''] = lines.reverse();
  const word = /^\W*(\w+)/.exec(last)?.[1] ?? '';
  if (!isVerb(word) && !/^action$/i.test(word)) return '';
  return /^\W*note\b/i.test(before) ? `${before}\n${last}` : last;
}
