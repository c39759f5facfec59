// What must hold of the reply parser for any input. The tests try a few hundred cases, `npm run fuzz` many more.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import type { ParsedCall, ParsedReply, ParseOptions } from '../src/actions/parse.js';
import { look, standardActions } from '../src/actions/index.js';
import { parseReply } from '../src/actions/parse.js';

/** A parsed reply, with its first call's fields beside its own. */
export function parseFirst(text: string, options: ParseOptions): ParsedReply & Partial<ParsedCall> {
  const parsed = parseReply(text, options);
  return { ...parsed, ...parsed.calls[0] } as ParsedReply & Partial<ParsedCall>;
}

export const parse = (text: string, cutOff = false): ReturnType<typeof parseFirst> =>
  parseFirst(text, { actions: [...standardActions, look], cutOff });

/** The pieces that mean something to the parser. */
export const PIECES = [
  ...'()[]{}"\'`\\,;:=%#*.- \n“”（），：｛｝茶',
  ...[
    'click',
    'click(',
    'click(7)',
    'type(3, "',
    'Type [3]; ',
    'finish(',
    'scroll',
    'down',
    'drag(',
    'press(',
  ],
  ...['Note: ', 'Action: ', '<think>', '</think>', '<answer>', '<action>', '```', ' or ', 'id=', '12', 'tea'],
  ...['{"action": ', '"id": ', '"click"', '"args": ', 'null', '__proto__', 'constructor'],
];

const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 25 }).map((pieces) => pieces.join(''));
const text = fc.oneof(noise, fc.string({ unit: 'binary' }));
const id = fc.nat(999);
const call = fc.oneof(
  fc.tuple(fc.constantFrom('click', 'double_click', 'hover', 'look'), id).map(([verb, n]) => `${verb}(${n})`),
  fc.tuple(id, fc.nat(100), fc.nat(100)).map(([n, x, y]) => `click(${n}, ${x}%, ${y}%)`),
  fc.tuple(fc.constantFrom('click', 'drag'), id, id).map(([verb, a, b]) => `${verb}(${a}, ${b})`),
  fc.tuple(id, text).map(([n, typed]) => `type(${n}, ${JSON.stringify(typed)})`),
  text.map((answer) => `finish(${JSON.stringify(answer)})`),
);
const wrappings: ((action: string) => string)[] = [
  (action) => action,
  (action) => `Note: click(1000) comes later\nAction: ${action}`,
  (action) => `Here it is:\n\`\`\`\n${action}\n\`\`\`\nSee [1000].`,
  (action) => `<think>\nclick(1000)\n</think>${action}`,
  (action) => `Action: click(1000)\n</think>\n${action}`,
  (action) => `So <|begin_of_box|>${action}<|end_of_box|>`,
  (action) => JSON.stringify({ thought: 'click(1000)', action }),
];

const listings: ((calls: string[]) => string)[] = [
  (calls) => `Note: go on\n${calls.map((each) => `Action: ${each}`).join('\n')}`,
  (calls) => `Actions:\n${calls.map((each, index) => `${index + 1}. ${each}`).join('\n')}`,
  (calls) => JSON.stringify({ note: 'go on', actions: calls }),
];
const reasoningMarks: ((name: string, draft: string) => string)[] = [
  (name, draft) => `<${name}>${draft}</${name}>`,
  (name, draft) => `${draft}\n</${name}>\n`,
  (name, draft) => `<|begin_of_${name}|>${draft}<|end_of_${name}|>`,
  (name, draft) => `[${name.toUpperCase()}]${draft}[/${name.toUpperCase()}]`,
];

export const properties: Record<string, fc.IProperty<unknown>> = {
  'a call survives every wrapping, its text unchanged': fc.property(
    call,
    fc.constantFrom(...wrappings),
    (action, wrap) => {
      assert.equal(parse(wrap(action)).actionText, action);
    },
  ),
  'a list of calls is read whole and in order, whatever marks are round the reasoning before it': fc.property(
    fc.array(call, { minLength: 1, maxLength: 6 }),
    fc.constantFrom(...listings),
    fc.constantFrom(...reasoningMarks),
    fc.constantFrom('think', 'musing', 'scratch_pad', 'plan'),
    (calls, list, marks, name) => {
      const { calls: read } = parse(marks(name, 'Action: click(1000)') + list(calls));
      assert.deepEqual(
        read.map(({ actionText }) => actionText),
        calls,
      );
    },
  ),
  'text in a JSON field arrives unchanged': fc.property(id, text, (index, typed) => {
    const reply = JSON.stringify({ action: 'type', index, text: typed });
    assert.equal(parse(reply).actionText, `type(${index}, ${JSON.stringify(typed)})`);
  }),
  'anything gives one short sentence, or an action that reads back as itself': fc.property(text, (reply) => {
    const { actionText, problem } = parse(reply);
    if (actionText) assert.equal(parse(actionText).actionText, actionText);
    else assert.match(problem ?? '', /^[A-Z][^\n.]{10,250}\.$/);
  }),
  'a reply without digits never names a target': fc.property(noise, (reply) => {
    const name = parse(reply.replace(/\d/g, '')).action?.verb ?? '';
    assert.ok(!['click', 'type', 'drag'].includes(name));
  }),
  'half a call is never run, even if the provider does not say that it was cut': fc.property(
    fc.tuple(id, fc.stringMatching(/^[a-z0-9 ,]*$/)),
    fc.nat(),
    ([n, typed], cut) => {
      const whole = `type(${n}, "${typed}")`;
      assert.equal(parse(`Action: ${whole.slice(0, cut % whole.length)}`).action, undefined);
    },
  ),
  'a cut-off reply is never run': fc.property(call, text, (action, more) => {
    assert.equal(parse(`${action}\n${more}`, true).action, undefined);
  }),
};
