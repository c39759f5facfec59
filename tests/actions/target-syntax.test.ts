import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PIECES } from '../../scripts/reply-properties.js';
import { helpLine, standardActions as actions } from '../../src/actions/index.js';
import {
  byDescribedPoint,
  byId,
  byNumber,
  byOwnId,
  byPoint,
  bySelector,
  pointSyntax,
} from '../../src/actions/target-syntax.js';
import { parseFirst } from '../../scripts/reply-properties.js';

const parse = (syntax, reply) => parseFirst(reply, { actions, syntax, cutOff: false });
const reads = (syntax, cases) =>
  test.each(cases)('%s is %s', (reply, action) => expect(parse(syntax, reply).actionText).toBe(action));

describe('by point', () =>
  reads(byPoint, [
    ['click(640, 400)', 'click(640, 400)'],
    ['click(640, 400, "Save")', 'click(640, 400)'],
    ["Action: click(start_box='<|box_start|>(100,200)<|box_end|>')", 'click(100, 200)'],
    ["drag(start_box='(1,2)', end_box='(3,4)')", 'drag(1, 2, 3, 4)'],
    ['drag(1, 2, 3, 4)', 'drag(1, 2, 3, 4)'],
    ['{"action": "left_click", "coordinate": [5, 6]}', 'click(5, 6)'],
    ['type(10, 20, "tea")', 'type(10, 20, "tea")'],
    ['type(10, 20, "42")', 'type(10, 20, "42")'],
    ["type(content='tea')", 'type("tea")'],
    ['type("42")', 'type("42")'],
    ['type(10, 20)', undefined],
    ['scroll(down, 10, 20)', 'scroll(down, 10, 20)'],
    ['click(X=640, Y=400)', 'click(640, 400)'],
    ['click(640px, 400px)', 'click(640, 400)'],
    ['Action: click at (640, 400)', 'click(640, 400)'],
    ['click_at(y=3, x=5)', 'click(5, 3)'],
    ['drag(X=1, Y=2, X2=3, Y2=4)', 'drag(1, 2, 3, 4)'],
    ['drag_and_drop(x=1, y=2, destination_x=3, destination_y=4)', 'drag(1, 2, 3, 4)'],
    ['scroll(down, 500)', 'scroll(down)'],
    ["scroll(start_box='[5,6]', direction='down', step=5)", 'scroll(down, 5, 6)'],
    [
      '{"action": "scroll", "coordinate": [5, 6], "scroll_direction": "up", "scroll_amount": 3}',
      'scroll(up, 5, 6)',
    ],
    ['{"type": "scroll", "x": 5, "y": 6, "scroll_x": 0, "scroll_y": -600}', 'scroll(up, 5, 6)'],
    ['{"action": "scroll", "pixels": -300}', undefined],
    ['{"action": "terminate", "status": "success"}', 'finish()'],
    ['{"action": "terminate", "status": "failure"}', 'fail()'],
    ['{"action": "terminate", "status": "unsure"}', undefined],
    ['type("tea", enter=true)', 'type("tea\\n")'],
    ['type(1, 2, "tea", "Search box")', undefined],
    ['type(1, 2, "tea", clear=false)', undefined],
    ['click("Save")', undefined],
    ['click(X, Y)', undefined],
  ]));

describe('by point, y first', () =>
  reads(pointSyntax('point', true), [
    ['click(1, 2)', 'click(1, 2)'],
    ['click(x=2, y=1)', 'click(1, 2)'],
    ['{"action": "click", "point": {"x": 2, "y": 1}}', 'click(1, 2)'],
    ['ACTION: click | COORD: y=1, x=2', 'click(1, 2)'],
    ['drag(x1=2, y1=1, x2=4, y2=3)', 'drag(1, 2, 3, 4)'],
  ]));

describe('by point and description', () => {
  reads(byDescribedPoint, [
    ['click(640, 400, "Save")', 'click(640, 400, "Save")'],
    ['click(640, 400, "12")', 'click(640, 400, "12")'],
    ['click(640, 400)', 'click(640, 400)'],
    ['click("Save")', 'click("Save")'],
    ['type(1, 2, "Search", "tea")', 'type(1, 2, "Search", "tea")'],
    ['type(1, 2, "tea")', 'type(1, 2, "tea")'],
    ['drag(1, 2, "Card", 3, 4, "Done")', 'drag(1, 2, "Card", 3, 4, "Done")'],
    ['drag(1, 2, 3, 4)', 'drag(1, 2, 3, 4)'],
    ['drag(1, 2, 3, 4, "Done")', 'drag(1, 2, 3, 4, "Done")'],
    ['drag("(1,2)", "(3,4)")', 'drag(1, 2, 3, 4)'],
    ['{"action": "click", "target": "Save", "coordinate": [5, 6]}', 'click(5, 6, "Save")'],
    ['ACTION: click | TARGET: Save button | COORD: 640,400', 'click(640, 400, "Save button")'],
    ['ACTION: CLICK | COORD: (640, 400) | TARGET: "A | B"', 'click(640, 400, "A | B")'],
    ['ACTION：click ｜ TARGET：保存 ｜ COORD：640，400', 'click(640, 400, "保存")'],
    ['ACTION: click\nTARGET: Save\nCOORD: [640, 400]', 'click(640, 400, "Save")'],
    ['ACTION: type | TARGET: Search | COORD: 1,2 | TEXT: tea, hot', 'type(1, 2, "Search", "tea, hot")'],
    ['ACTION: select | TARGET: Size | COORD: 1,2 | VALUE: XL', 'select(1, 2, "Size", "XL")'],
    ['ACTION: drag | TARGET: Card | COORD: 1,2 | TO: 3,4', 'drag(1, 2, "Card", 3, 4)'],
    ['ACTION: scroll | TARGET: down | COORD: none', 'scroll(down)'],
    ['ACTION: scroll down | TARGET: page | COORD: 0,0', 'scroll(down)'],
    ['ACTION: scroll | TARGET: down | COORD: 5,6', 'scroll(down, 5, 6)'],
    ['ACTION: press | TARGET: Enter', 'press("Enter")'],
    ['ACTION: finish | TARGET: 42 | COORD: N/A', 'finish("42")'],
    ['ACTION: click | TARGET: Save | COORD: 0,0', 'click("Save")'],
    ['click(1, 2, what="Save")', 'click(1, 2, "Save")'],
    ['click(1, 2, label="Save")', 'click(1, 2, "Save")'],
    ['click("Save", 1, 2)', 'click(1, 2, "Save")'],
    ['click(1, 2, "1,200")', 'click(1, 2, "1,200")'],
    ["left_click(start_box='[1,2]', element_info='Save')", 'click(1, 2, "Save")'],
    ['{"action": "click", "target": "15", "coord": [1, 2]}', 'click(1, 2, "15")'],
    ['ACTION: click | TARGET: 搜索 | COORD: x=1, y=2 | TEXT: none', 'click(1, 2, "搜索")'],
    ['ACTION: finish | TARGET: 42 | COORD: 5,6', 'finish("42")'],
    ['ACTION: done | TARGET: the total | ANSWER: 42', 'finish("42")'],
    ['ACTION: wait | TARGET: page to load', 'wait()'],
    ['ACTION: type | TARGET: Search | COORD: 1,2', undefined],
    ['click(X, Y, "what")', undefined],
  ]);

  test('neither of its two forms counts as a repair', () => {
    for (const reply of ['click(1, 2, "Save")', 'ACTION: click | TARGET: Save | COORD: 1,2'])
      expect(parse(byDescribedPoint, reply).repaired).toBe(false);
  });
});

describe('by id', () =>
  reads(byId, [
    ['click(e12)', 'click(e12)'],
    ['click("E12")', 'click(e12)'],
    ['Click [e12]', 'click(e12)'],
    ['click(e12, 40%, 60%)', 'click(e12, 40%, 60%)'],
    ['type(e3, "tea")', 'type(e3, "tea")'],
    ['drag(e3, e7)', 'drag(e3, e7)'],
    ['scroll(down, e3)', 'scroll(down, e3)'],
    ['Action: type e3 "tea"', 'type(e3, "tea")'],
    ['click(E)', undefined],
    ['drag(e3, F)', undefined],
  ]));

describe("by a route's own id", () =>
  reads(byOwnId, [
    ['click(AB)', 'click(AB)'],
    ['click("save-2")', 'click(save-2)'],
    ['type([007], "tea")', 'type(007, "tea")'],
    ['drag(保存, b.c)', 'drag(保存, b.c)'],
    ['click(the button)', undefined],
  ]));

describe('by selector', () => {
  reads(bySelector, [
    ['{"note": "n", "action": "click", "selector": "#a > b:not(.c), 3"}', 'click("#a > b:not(.c), 3")'],
    ['{"action": "click", "selector": "#map", "at": "40%, 60%"}', 'click("#map", 40%, 60%)'],
    ['{"action": "type", "selector": "[name=\\"q\\"]", "text": "tea"}', 'type("[name=\\"q\\"]", "tea")'],
    ['{"action": "drag", "from": "#a", "to": "#b"}', 'drag("#a", "#b")'],
    ['{"action": "scroll", "direction": "down", "selector": "ul"}', 'scroll(down, "ul")'],
    ['click("#save")', 'click("#save")'],
    ['{"action": "click", "selector": "#a", "text": ""}', 'click("#a")'],
    ['{"action": "type", "selector": "#a", "text": ""}', 'type("#a", "")'],
    ['{"action": "scroll", "direction": "down", "selector": "body"}', 'scroll(down)'],
    ['{"action": "click", "selector": "#map", "at": [40, 60]}', undefined],
    ['{"action": "click"}', undefined],
  ]);

  test('well-formed JSON keeps its note and is no repair', () => {
    const reply = '{"note": "half done", "action": "back"}';
    expect(parse(bySelector, reply)).toMatchObject({ note: 'half done', repaired: false });
    expect(parse(bySelector, reply.replace('}', ',}')).repaired).toBe(true);
  });
});

describe.each([byNumber, byId, byOwnId, bySelector, byPoint, byDescribedPoint])('$kind', (syntax) => {
  test('every example in the instructions is read, once it names a target', () => {
    const real = { N: 3, M: 4, E: 'e3', F: 'e4', S: '#a', T: '#b', X: 1, Y: 2, X2: 3, Y2: 4 };
    for (const action of actions) {
      const { name } = action;
      const examples = helpLine(action, syntax).match(/\{.*?\}|\b\w+\(.*?\)/g);
      for (const example of examples) {
        const reply = example
          .replace(/D[XY]/g, '5')
          .replace(', …', '')
          .replace(/\b(N|M|E|F|S|T|[XY]2?)\b/g, (word) => real[word]);
        expect(parse(syntax, reply), reply).toMatchObject({ action: { verb: name }, repaired: false });
      }
    }
  });

  test('the advice on a bad call explains targets only if its action needs one', () => {
    expect(parse(syntax, 'Action: click()').problem).toContain(syntax.reminder);
    expect(parse(syntax, 'Action: press()').problem).not.toContain(syntax.reminder);
  });

  test('anything gives a sentence, or an action that reads back as itself', () => {
    const more = [
      'ACTION: click',
      ' | TARGET: ',
      ' | COORD: ',
      '3, 4',
      '"Save"',
      'e5',
      '"selector": ',
      'type(',
    ];
    const replies = fc.array(fc.constantFrom(...PIECES, ...more, ...more, ...more), { maxLength: 14 });
    const property = fc.property(replies, (pieces) => {
      const { actionText, problem } = parse(syntax, pieces.join(''));
      if (actionText) expect(parse(syntax, actionText).actionText).toBe(actionText);
      else expect(problem).toMatch(/^[A-Z][^\n]{10,300}\.$/);
    });
    fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 1500) });
  });
});
