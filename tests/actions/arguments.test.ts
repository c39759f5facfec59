import { describe, expect, test } from 'vitest';
import { standardActions as actions } from '../../src/actions/index.js';
import { parseFirst } from '../../scripts/reply-properties.js';
import {
  byDescribedPoint,
  byId,
  byNumber,
  byNumberOrPoint,
  byPoint,
  bySelector,
} from '../../src/actions/target-syntax.js';

const parse = (syntax, reply) => parseFirst(reply, { actions, syntax, cutOff: false });

/** Each case is a reply and what it is recorded as, which must read back as the same action. */
const reads = (syntax, cases) =>
  test.each(cases)('%s', (reply, recorded = reply) => {
    const { action, actionText, problem } = parse(syntax, reply);
    expect(actionText ?? problem).toBe(recorded);
    expect(parse(syntax, actionText).actionText).toBe(recorded);
    expect(action).toBeDefined();
  });

describe('by number', () =>
  reads(byNumber, [
    ['click(words="Add VAT")'],
    ['click(words="12, 40% (net)")'],
    ['type(words="Email", "a@b.c")'],
    ['type(text="tea", words="Search")', 'type(words="Search", "tea")'],
    ['drag(words="Ann", 7)'],
    ['drag(7, words="Done")'],
    ['drag(words="Ann", words="Done")'],
    ['drag(3, 7, 50%, 90%)'],
    ['scroll(down, words="Line 3")'],
    ['{"action": "click", "target": "words=Add VAT"}', 'click(words="Add VAT")'],
    ['right_click(3)'],
    ['click(3, hold="Control+Shift")'],
    ['{"action": "click", "id": 3, "modifiers": ["Shift"]}', 'click(3, hold="Shift")'],
    ['{"action": "click", "id": 3, "hold": ""}', 'click(3)'],
    ['drag_by(3, 47, -2)'],
    ['drag_by(3, 100%, 50%, -47, 0)'],
    ['drag_by(words="Notes", dy=40px)', 'drag_by(words="Notes", 0, 40)'],
    ['drag_path(3, 7, 9, 11)'],
    ['drag_path(3, 10%, 10%, 3, 90%, 10%, 4)'],
    ['drag_path((3, 10%, 10%), words="Bin")', 'drag_path(3, 10%, 10%, words="Bin")'],
    ['find("Row 184")'],
    ['find(words="Row 184")', 'find("Row 184")'],
    ['find("184", 3)'],
    ['answer_prompt("")'],
    ['press("ArrowRight", 8)', 'press("ArrowRight", times=8)'],
    ['press(Control, 1)', 'press("Control+1")'],
    ['type(3, "tea", submit=true)', 'type(3, "tea\\n")'],
    ['type(3, "tea", submit=false)', 'type(3, "tea")'],
  ]));

describe('on other routes', () => {
  reads(byId, [['drag_path(e1, e2, 10%, 20%)'], ['click(words="Save")']]);
  reads(byPoint, [
    ['drag_by(10, 20, 47, 0)'],
    ['drag_path(1, 2, 3, 4, 5, 6)'],
    ['drag_path([(1, 2), (3, 4)])', 'drag_path(1, 2, 3, 4)'],
    ['{"action": "drag_path", "path": [{"x": 1, "y": 2}, {"y": 4, "x": 3}]}', 'drag_path(1, 2, 3, 4)'],
  ]);
  reads(byDescribedPoint, [
    ['click(words="Save")'],
    ['drag(1, 2, words="Done")'],
    ['type(words="Email", "a")'],
    ['drag_by(1, 2, "Handle", 47, 0)'],
  ]);
  reads(bySelector, [
    ['{"action": "drag", "from": "words=Ann", "to": "#a 50%, 90%"}', 'drag(words="Ann", "#a", 50%, 90%)'],
    ['{"action": "drag_path", "path": ["#a", "#b"]}', 'drag_path("#a", "#b")'],
  ]);
});

const element = (id) => ({ kind: 'number', id });
const point = (x, y, unlessElement?) => ({ kind: 'point', point: { x, y }, unlessElement });

test.each([
  ['drag(3, 640, 400)', { from: element(3), to: point(640, 400, 400) }],
  ['drag(640, 400, 3)', { from: point(640, 400, 640), to: element(3) }],
  ['drag((12, 400), 30)', { from: point(12, 400), to: element(30) }],
  ['drag(12, 400, [30])', { from: point(12, 400), to: element(30) }],
  ['drag(640, 400, 3, 50%, 10%)', { from: point(640, 400), to: { ...element(3), at: { x: 0.5, y: 0.1 } } }],
  ['drag(1, 2, 3, 4)', { from: point(1, 2), to: point(3, 4) }],
  ['drag_path(10, 20, 30, 40)', { path: [point(10, 20, 40), point(30, 40, 40)] }],
  ['drag_path(3, 7, 9)', { path: [element(3), element(7), element(9)] }],
  ['drag_path(3, (30, 40))', { path: [element(3), point(30, 40)] }],
])('beside numbers, the points of %s are told from its elements', (reply, ends) => {
  expect(parse(byNumberOrPoint, reply).action).toEqual({ verb: reply.split('(')[0], ...ends });
});

test.each([
  [byNumber, 'hover(44, 200%, 430%)', 'percentage outside 0% to 100%'],
  [byNumber, 'hover(44, -20%, 50%)', 'percentage outside 0% to 100%'],
  [byNumber, 'click(3, duration=2)', 'does not take'],
  [byNumber, 'drag(3, 7, distance=40)', 'does not take'],
  [byNumber, 'select(3, "Ham", submit=true)', 'does not take'],
  [byNumber, 'click(3, hold="Enter")', 'only Shift, Control or Alt'],
  [byNumber, 'click(3, words="Save")', 'does not take'],
  [byNumber, 'click(words=" ")', 'no words'],
  [byNumber, 'press("Tab", 0)', 'whole number'],
  [byNumber, 'press("Tab", 2.5)', 'whole number'],
  [byNumber, 'drag_by(3, 47)', 'a target and two distances'],
  [byNumber, 'drag_by(3, 40%, 0%)', 'two distances in pixels'],
  [byNumber, 'drag_path(3)', 'from 2 to 50'],
  [byNumber, 'find("")', 'lacks its text'],
  [byPoint, 'drag_path(1, 2, 3, 4, 5)', 'lacks one number of a point'],
  [byPoint, 'click(words="Save")', 'needs a point, not words'],
])('case %#: an argument that is not understood is refused', (syntax, reply, cause) => {
  expect(parse(syntax, reply).problem).toContain(cause);
});
