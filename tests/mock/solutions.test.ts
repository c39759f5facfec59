import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../src/mock/decide.js';
import { numberedLines } from '../../src/mock/readers/page-formats.js';
import { joinOverlapping } from '../../src/mock/reveal.js';
import type { Script } from '../../src/mock/solution.js';
import { looksLike } from '../../src/mock/words.js';
import { defineTask, did } from '../../src/tasks/index.js';

/** The actions that a script takes on some page texts, the last of which stays. */
async function actions(script: Script, goal: string, pages: string[], steps: number) {
  const taken: string[] = [];
  let note: string | undefined;
  for (let step = 0; step < steps; step++) {
    const pageText = pages[step] ?? pages.at(-1)!;
    const shown = {
      above: false,
      below: pageText.includes('More'),
      panes: [],
      isCrop: false,
      lines: numberedLines.lines(pageText),
    };
    const told = { goal, note, lastActionFailed: false, skipped: 0, maxActions: 1, canLook: false };
    const { content: reply } = await decide(script, { ...told, ...shown });
    note = /^Note: (.*)/.exec(reply)?.[1];
    taken.push(reply.split('Action: ')[1]);
  }
  return taken;
}

test('the first goal pattern that fits is played, once for each item of its list', async () => {
  const script: Script = {
    goal: 'Tick nothing.',
    solution: [],
    or: [{ goal: 'Tick {trees}.', solution: [{ each: '{trees}', do: [{ click: { text: '{item}' } }] }] }],
  };
  const page = ['[1] checkbox "Ash"\n[2] checkbox "Elm"\n[3] checkbox "Oak"'];
  expect(await actions(script, 'Tick Oak, Ash.', page, 3)).toEqual(['click(3)', 'click(1)', 'finish("")']);
  expect(await actions(script, 'Tick nothing.', page, 1)).toEqual(['finish("")']);
  expect((await actions(script, 'Sing.', page, 1))[0]).toMatch(/^fail/);
});

test.each([
  [{ click: { role: 'textbox', nth: '{word}' } }, '2nd', 'click(5)'],
  [{ click: { role: 'textarea' } }, '-', 'click(4)'],
  [{ click: { text: '{word}' } }, 'ok', 'click(2)'],
  [{ click: { text: '{word}', exact: true }, optional: true }, 'Ok', 'finish("")'],
  [{ type: '{word|upper}', into: { text: 'Town' } }, 'Ely', 'type(5, "ELY")'],
] as const)('%j with %s is %s', async (step, word, action) => {
  const page =
    '[1] button "OK"\n[2] button "ok"\nName\n[3] textbox ""\n[4] textbox "" multiline\n\nTown\n[5] textbox ""';
  expect(await actions({ goal: '{word}', solution: [step] }, word, [page], 1)).toEqual([action]);
});

test('a step repeats until its words show, and a scroll until the end', async () => {
  const script: Script = {
    goal: 'Go',
    solution: [{ click: { text: 'Next' }, until: 'Elm' }, { scroll: 'down' }],
  };
  const pages = ['Ash\n[1] link "Next"', 'Oak\n[1] link "Next"', 'Elm More', 'More', 'End'];
  expect(await actions(script, 'Go', pages, 5)).toEqual([
    'click(1)',
    'click(1)',
    'scroll(down)',
    'scroll(down)',
    'finish("")',
  ]);
});

test('letters that are drawn alike pass for each other, but numbers stay apart', () => {
  expect(looksLike('SalGD', 'SaIGD')).toBe(true);
  expect(looksLike('gbQ45s2', 'gbQ4S2')).toBe(true);
  expect(looksLike('Marta', 'Maria')).toBe(false);
  expect(looksLike('INV-1001', 'INV-1011')).toBe(false);
});

const firstAction = async (step, page) =>
  (await actions({ goal: 'Go', solution: [step] }, 'Go', [page], 1))[0];

test.each([
  ['star', '[1] button "" icon="archive"\n[2] button "" icon="star"', 'click(2)'],
  ['star', '[1] button "Unstar"\n[2] button "Star"', 'click(2)'],
  ['star', '[1] button ""\n[2] button "" title="Star"', 'click(2)'],
  ['star', '[1] link "Star Wars"\n[2] button "Star message"', 'click(2)'],
  ['trash-2', '[1] button "" icon="pencil"\n[2] button "" icon="trash-alt"', 'click(2)'],
  ['star', '[1] button ""\n[2] button "Star ratings"', 'fail'],
  ['star', '[1] button "" icon="star"\n[2] button "" icon="star"', 'fail'],
])('the %s icon in the text %j is %s', async (icon, row, action) => {
  const page = `Hugo\n[9] button "" icon="${icon}"\n\nVera\n${row}`;
  expect(await firstAction({ click: { icon, near: 'Vera' } }, page)).toContain(action);
});

test.each([
  [{ remember: { after: 'Voucher number' }, as: 'code' }, 'a value after "Voucher number"'],
  [{ click: { icon: 'star', near: 'Vera' } }, 'the star icon near "Vera"'],
  [{ click: { text: 'Restart', near: { colour: 'red' } } }, 'the control "Restart" near something red'],
  [{ type: 'Ely', into: { text: 'Town' } }, 'the field "Town"'],
  [{ answer: { row: 'Vera', column: 'Age' } }, 'the "Age" cell of the row with "Vera"'],
  [{ answer: { bar: 'tallest' } }, 'the label of the tallest bar'],
  [{ see: 'Saved' }, 'the words "Saved"'],
])('giving up on %j is explained in a sentence', async (step, need) => {
  const sentence = `I cannot find ${need} in the page's text.`;
  expect(await firstAction(step, 'Nothing here')).toBe(`fail(${JSON.stringify(sentence)})`);
});

const taskWith = (solution) =>
  defineTask({
    ...{ id: 'one', category: 'dom', about: '', source: import.meta.url, pages: 'bank', goal: 'Pay {sum}.' },
    setup: () => ({ params: { sum: 1 }, checks: [did('pay', {})] }),
    solution,
  });
const total = { remember: { after: 'Total' }, as: 'total' };

test.each([
  [[{ answer: '42.50' }]],
  [[{ answer: '{sum}' }]],
  [[total, { answer: 'Paris {total}' }]],
  [[{ answer: '{total}' }, total]],
  [[{ each: '{sum}', do: [{ answer: '四十二' }] }]],
])('the solution %j holds its answer, and is refused as it loads', (solution) => {
  expect(() => taskWith(solution)).toThrow(
    /^Task "one": solution\[\d\].*: a solution may not hold the answer/,
  );
});

test('an ending must rest on what was read from the page', async () => {
  expect(() => taskWith([{ giveUp: 'No such person.' }])).toThrow('giving up must rest on the page');
  const { script } = taskWith([{ ...total, optional: true }, { answer: '({total})' }]);
  expect(await actions(script, 'Pay 1.', ['Total: 7'], 1)).toEqual(['finish("(7)")']);
  expect((await actions(script, 'Pay 1.', ['Empty'], 1))[0]).toMatch(/^fail\("I have not read/);
});

test('steps repeat over the rows that were remembered, but for the exceptions', async () => {
  const solution = [
    { remember: { rows: 'Late', except: 'Key account', column: 'Customer' }, as: 'late' },
    { each: '{late}', do: [{ click: { text: 'Remind', near: '{item}' } }] },
  ];
  const rows = ['Ash, Inc | Late | ', 'Elm | Paid | ', 'Fir | Late | Key account', 'Oak | Late | '];
  const page = ['Customer | State | Tags', ...rows.map((row, at) => `${row}\n[${at + 1}] button "Remind"`)];
  expect(await actions({ goal: 'Go', solution }, 'Go', [page.join('\n\n')], 3)).toEqual([
    'click(1)',
    'click(4)',
    'finish("")',
  ]);
});

test('every fit is clicked once, whether or not its row then goes', async () => {
  const script: Script = {
    goal: 'Go',
    solution: [{ click: { role: 'checkbox', near: 'Urgent' }, every: true }],
  };
  const rows = ['Urgent', 'Low', 'Urgent', 'Urgent'].map((level, at) => `[${at + 1}] checkbox ""\n${level}`);
  const expected = ['click(1)', 'click(3)', 'click(4)', 'finish("")'];
  expect(await actions(script, 'Go', [rows.join('\n\n')], 4)).toEqual(expected);
  const shrinking = [0, 1, 3].map((from) => rows.slice(from).join('\n\n'));
  expect(await actions(script, 'Go', shrinking, 4)).toEqual(expected);
});

test('the mock waits for words that are yet to come', async () => {
  const script: Script = { goal: 'Go', solution: [{ wait: 'Ready' }] };
  expect(await actions(script, 'Go', ['Queued', 'Ready'], 2)).toEqual(['wait("Ready")', 'finish("")']);
});

test('two views of a field are joined where they overlap, whatever was misread at the edges', () => {
  const letters = fc.shuffledSubarray([...'abcdefghijklmnopqrstuvwxyz0123456789'], { minLength: 30 });
  const misread = fc.constantFrom('', '|', '.:');
  fc.assert(
    fc.property(letters, fc.integer({ min: 1, max: 14 }), misread, misread, (all, from, left, right) => {
      const value = all.join('');
      expect(joinOverlapping(value.slice(0, 20) + right, left + value.slice(from))).toBe(value);
      expect(joinOverlapping(value.slice(0, 20) + right, left + value.slice(20))).toBeUndefined();
    }),
    { seed: 1 },
  );
});

test('a value is read from a link under its label, and from a table whose headings are controls', async () => {
  expect(await firstAction({ answer: { after: 'Company' } }, 'Company\n[1] link "Elm Books"')).toBe(
    'finish("Elm Books")',
  );
  const table = '[1] combobox "Age"\n\n[2] clickable "Name"\n[3] clickable "Age"\n\nVera | 41';
  expect(await firstAction({ answer: { row: 'Vera', column: 'Age' } }, table)).toBe('finish("41")');
});
