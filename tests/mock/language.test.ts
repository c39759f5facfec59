import { expect, test } from 'vitest';
import { decide } from '../../src/mock/decide.js';
import { numberedLines } from '../../src/mock/readers/numbered-lines.js';
import type { Script } from '../../src/mock/solution.js';
import { looksLike } from '../../src/mock/words.js';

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
    const reply = await decide(script, { goal, note, lastActionFailed: false, canLook: false, ...shown });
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
