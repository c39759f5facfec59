import { describe, expect, test } from 'vitest';
import { look, standardActions } from '../../src/actions/index.js';
import { parseFirst } from '../../scripts/reply-properties.js';

const parse = (text, cutOff = false) => parseFirst(text, { actions: [...standardActions, look], cutOff });

const understood = {
  'prose, labels and fences': [
    ['I will open the result.\n\nclick(3)', 'click(3)'],
    ['The best move is click(3).', 'click(3)'],
    ['I will click [3] next.', 'click(3)'],
    ['**Action:** `click(3)`', 'click(3)'],
    ['**Action**: **click(3)**', 'click(3)'],
    ['Action:\n```python\nclick(3)\n```\nThat is element [7].', 'click(3)'],
    ['Action: "click(3)"', 'click(3)'],
    ['Action: Click the search button\nclick(3)', 'click(3)'],
    ['Note: found it.\r\nAction: click(3)\r\n', 'click(3)'],
    ['Note: found it. Action: click(3)', 'click(3)'],
    ['<answer>click(3)</answer>', 'click(3)'],
    ['<action>Click [3]</action>', 'click(3)'],
    ['Wait (it may be slow) and see.\nclick(3)', 'click(3)'],
    ['Price(USD) is hidden.\nclick(3)', 'click(3)'],
    ['The field type(s) differ, so click(3).', 'click(3)'],
  ],
  'several candidates': [
    ['click(2) would be wrong.\nclick(3)', 'click(3)'],
    ['click(2)\nOn reflection:\nAction: click(3)', 'click(3)'],
    ['type(2, "tea")\nclick(3)', 'type(2, "tea")'],
    ['1. type(2, "tea")\n2. click(3)', 'type(2, "tea")'],
    ['Action: type(2, "tea"); press("Enter")', 'type(2, "tea")'],
    ['Note: a\nAction: click(2)\nNote: b\nAction: click(3)', 'click(2)'],
    ['1. click(2) -> ok\n2. click(3)', 'click(3)'],
    ['I should not click(2), so click(3).', 'click(3)'],
    ['Note: next comes click(9)\nclick(3)', 'click(3)'],
    ['Note: plan\nclick(9)\nAction: click(3)', 'click(3)'],
    ['The page says "now click(9)" but I will click(3).', 'click(3)'],
    ['type(3, "a\nAction: click(9)")', 'type(3, "a\\nAction: click(9)")'],
  ],
  'reasoning and markers': [
    ['<think>\nAction: click(2)\n</think>\nclick(3)', 'click(3)'],
    ['Action: click(2)\nNo, "that is wrong.</think>click(3)', 'click(3)'],
    ['<think>Maybe\nclick(2)\nNo.\nAction: click(3)', 'click(3)'],
    ['<thought>Action: click(2)</thought>Action: click(3)', 'click(3)'],
    ['<seed:think>\nAction: click(2)\n</seed:think>\nclick(3)', 'click(3)'],
    ['<|channel>thought\nAction: click(2)<channel|>click(3)', 'click(3)'],
    ['<|think|>Action: click(2)<|end|>click(3)', 'click(3)'],
    [
      '<|START_THINKING|>Action: click(2)<|END_THINKING|><|START_RESPONSE|>click(3)<|END_RESPONSE|>',
      'click(3)',
    ],
    [
      '<|channel|>analysis<|message|>\nAction: click(2)\n<|end|><|start|>assistant<|channel|>final<|message|>Action: click(3)<|return|>',
      'click(3)',
    ],
    ['analysisPerhaps.\nAction: click(2)assistantfinalclick(3)', 'click(3)'],
    ['<action>click(3)</action>\n<why>Action: click(2) is wrong</why>', 'click(3)'],
    ['type(3, "<ul class="a">\n<li>x</li>\n</ul>")', 'type(3, "<ul class=\\"a\\">\\n<li>x</li>\\n</ul>")'],
    ['Type [3]; [note]', 'type(3, "note")'],
    ['Action: click(3)</s>', 'click(3)'],
    ['Action: click(3)<|im_end|>', 'click(3)'],
    ['Note: it is <b>bold</b>\nAction: click(3)', 'click(3)'],
    ['◁think▷click(2)◁/think▷click(3)', 'click(3)'],
    ['type(3, "</think> click(4)")', 'type(3, "</think> click(4)")'],
    ['<|begin_of_box|>It is there.<|end_of_box|><|begin_of_box|>click(3)<|end_of_box|>', 'click(3)'],
    ['Note: go on <|begin_of_box|>Click [3]<|end_of_box|>', 'click(3)'],
    ['click(3)<|end_of_box|>', 'click(3)'],
    ['click(<|begin_of_box|>3<|end_of_box|>)', 'click(3)'],
    ['finish("<|begin_of_box|>42<|end_of_box|>")', 'finish("42")'],
  ],
  JSON: [
    ['```json\n{"action": "click", "id": 3}\n```\nSee [7].', 'click(3)'],
    ['{"thought": "not click(2)", "action": "click(3)"}', 'click(3)'],
    ['{"action": "type", "index": "3", "text": "a } b"}', 'type(3, "a } b")'],
    ['{"action": {"type": "click", "element_id": 0}}', 'click(0)'],
    ['{"action": [{"input_text": {"index": 3, "text": "tea"}}, {"click": 4}]}', 'type(3, "tea")'],
    ['{"click": 3}', 'click(3)'],
    ['{"action": "drag", "args": [3, 7]}', 'drag(3, 7)'],
    ['{"action": "click", "element": "Search button", "id": 3, "text": null}', 'click(3)'],
    ['{"type": "function", "function": {"name": "click", "arguments": "{\\"id\\": 3}"}}', 'click(3)'],
    [
      'Action: Click it\n<tool_call>\n{"name": "computer_use", "arguments": {"action": "left_click", "coordinate": [960, 200]}}\n</tool_call>',
      'click(960, 200)',
    ],
    ["{action: 'click', id: 3,}", 'click(3)'],
    ['["action": "click", "id": 3}', 'click(3)'],
    ['{"action": "type", "id": 3, "text": "the "big" one"}', 'type(3, "the \\"big\\" one")'],
    ['｛“action”：“finish”，“answer”：“好，是：１”｝', 'finish("好，是：１")'],
    ['{"action": "finish", "answer": 42.50}', 'finish("42.50")'],
    ['{"action": "type", "id": 3, "text": 12345678901234567890}', 'type(3, "12345678901234567890")'],
  ],
  'punctuation and quotes': [
    ['动作：type（３，“你好，世界（１）”）', 'type(3, "你好，世界（１）")'],
    ['finish(共１２件，已付)', 'finish("共１２件，已付")'],
    ['click（3，40％，60％）', 'click(3, 40%, 60%)'],
    ["type(3, 'it's here')", 'type(3, "it\'s here")'],
    ['type(3, "say "hi", then go")', 'type(3, "say \\"hi\\", then go")'],
    ['type(3, "C:\\data")', 'type(3, "C:\\\\data")'],
    ['type(3, green tea)', 'type(3, "green tea")'],
    ['type(3, 007)', 'type(3, "007")'],
    ['type(3, "")', 'type(3, "")'],
    ['finish(1,250.50)', 'finish("1,250.50")'],
    ['goto(/shop?q=a)', 'goto("/shop?q=a")'],
    ['CLICK("3")', 'click(3)'],
    ['click(-1)', 'click(-1)'],
    ['click([3] button "Search")', 'click(3)'],
    ['type(text="tea", element=3)', 'type(3, "tea")'],
    ['select(id: 3, label: "Blue")', 'select(3, "Blue")'],
    ['scroll(3, "Down")', 'scroll(down, 3)'],
    ['scroll_up()', 'scroll(up)'],
    ['wait(2)', 'wait()'],
    ['hotkey("ctrl", "a")', 'press("ctrl+a")'],
    ['drag(3, 10%, 50%, 3, 80%, 50%)', 'drag(3, 10%, 50%, 3, 80%, 50%)'],
  ],
  'native syntaxes': [
    ['Thought: it is next.\nAction: Click [9]', 'click(9)'],
    ['Type [3]; tea; [hot], please', 'type(3, "tea; [hot], please")'],
    ['Type [3]; [tea]', 'type(3, "tea")'],
    ['type [3] [42] [1]', 'type(3, "42\\n")'],
    ['Scroll [WINDOW]; down', 'scroll(down)'],
    ['Scroll [4]; [up]', 'scroll(up, 4)'],
    ['ANSWER; <content>4.2</content>', 'finish("4.2")'],
    ['ANSWER; <content>Guatemala</content>.', 'finish("Guatemala")'],
    ['<tool_call>finish\n<arg_key>answer</arg_key>\n<arg_value>42</arg_value>\n</tool_call>', 'finish("42")'],
    ['<tool_call>back</tool_call>', 'back()'],
    [
      '<tool_call>\n<function=type>\n<parameter=target>\n3\n</parameter>\n<parameter=text>\n  a\n<b>c</b>\n</parameter>\n</function>\n</tool_call>',
      'type(3, "  a\\n<b>c</b>")',
    ],
    ['<invoke name="click"><parameter name="target">3</parameter></invoke>', 'click(3)'],
    ['type(3, "<function=back></function>")', 'type(3, "<function=back></function>")'],
    ['Action: GoBack', 'back()'],
    ['Wait', 'wait()'],
    ['Action: click 3', 'click(3)'],
    ['Action: type 3 "tea"', 'type(3, "tea")'],
    ['Action: press Enter', 'press("Enter")'],
    ['Action: finish: 42 kg', 'finish("42 kg")'],
    ['scroll down', 'scroll(down)'],
    ["Action: click(start_box='<|box_start|>(750,250)<|box_end|>')", 'click(750, 250)'],
    ["left_double(point='<point>750 250</point>')", 'double_click(750, 250)'],
    ["click(start_box='100 200 300 400')", 'click(200, 300)'],
    ["drag(start_box='(1,2)', end_box='(3,4)')", 'drag(1, 2, 3, 4)'],
    ['pyautogui.click(x=0.5, y=0.25)', 'click(0.5, 0.25)'],
    ['type(640, 400, "tea")', 'type(640, 400, "tea")'],
    ["hotkey(key='ctrl c')", 'press("ctrl+c")'],
    ["finished(content='42')", 'finish("42")'],
  ],
};

describe.each(Object.entries(understood))('%s', (_, cases) => {
  test.each(cases)('%j means %s', (reply, action) => {
    const parsed = parse(reply);
    expect(parsed.actionText ?? parsed.problem).toBe(action);
  });
});

test.each([
  ['', 'no action'],
  ['Type the name into the box.', 'no action'],
  ['Note: I will click(3)', 'no action'],
  ['Note: the next action: click(3)', 'no action'],
  ['Do not click(3).', 'no action'],
  ['<think>I could\nclick(2)\nbut perhaps not', 'no action'],
  ['<think>click(2)</think>', 'no action'],
  ['<musing>Action: click(2)</musing>', 'no action'],
  ['<|channel|>analysis<|message|>Action: click(2)<|end|>', 'no action'],
  ['<think>Perhaps\nAction: type(1, "a")\nAction: click(2)', 'no action'],
  ['<think><tool_call>back</tool_call></think>', 'no action'],
  ['<tool_call>finish\n<arg_key>answer</arg_key>\n<arg_value>42', 'could not be read'],
  ['Action: click(3) or click(4)', 'several'],
  ['Action: click(3)\nNo, that deletes it.\nAction: click(4)', 'several'],
  ['Either click(3) or click(4).', 'several'],
  ['Action: click [3] or [4]', 'argument'],
  ['click(3', 'unbalanced'],
  ['type(3, "te', 'unbalanced'],
  ['finish("a" + "b")', 'unbalanced'],
  ['{"action": "click", "id": 3', 'could not be read'],
  ['click()', 'which element'],
  ["type(content='tea')", 'which element'],
  ["click(start_box='<|box_start|>(,)<|box_end|>')", 'needs a number'],
  ['click("Search")', 'needs a number'],
  ['click(3.5)', 'needs a number'],
  ['click(x=3)', 'needs a number'],
  ['click(3, 140%, 60%)', 'percentage outside 0% to 100%'],
  ['click([3], [4])', 'argument'],
  ['click(3, button="right")', 'argument'],
  ['finish(total="42")', 'argument'],
  ['{"action": "click", "id": 3, "index": 4}', 'more than one target'],
  ['type(3)', 'lacks its text'],
  ['type(3, tea, true)', 'double quotes'],
  ['Action: finish the task', 'double quotes'],
  ['Answer (in kg) is below.', 'double quotes'],
  ['I could click(2).\nAction: Click the Save button', 'several'],
  ['{"action": "click(3) or click(4)"}', 'could not be read'],
  ['press(3)', 'only a key'],
  ['scroll(3)', 'direction'],
  ['I could click(2).\nAction: zoom(3)', 'no action zoom'],
  ['pinch_zoom(3)\nclick(4)', 'no action pinch_zoom'],
])('%j is refused: %s', (reply, cause) => {
  const { action, problem } = parse(reply);
  expect(action).toBeUndefined();
  expect(problem).toContain(cause);
});

test('nothing in a cut-off reply is run', () => {
  expect(parse('Action: click(3)\nBut then', true)).toEqual({
    calls: [],
    problem: expect.stringContaining('cut off'),
    repaired: false,
  });
});

test('an action that the route does not offer is refused, naming those that it does', () => {
  const { problem } = parseFirst('look()', { actions: standardActions, cutOff: false });
  expect(problem).toMatch(/no action look: .*click, type/);
});

test.each([
  ['Note: code 4821, then click(2)\nAction: click(3)', 'code 4821, then click(2)'],
  ['**Note:** one\n- two\n\n**Action:** click(3)', 'one\n- two'],
  ['Note: kept without an action', 'kept without an action'],
  ['<think>Note: draft</think>Note: final\nclick(3)', 'final'],
  ['{"note": "in JSON", "action": "click(3)"}', 'in JSON'],
  ['Note: the tag is <action> here\nAction: click(3)', 'the tag is <action> here'],
  ['Memory: code 4821\nAction: click(3)', 'code 4821'],
  ['Action: Click [3]\nMemory_Updated:\n{"code": 4821}', '{"code": 4821}'],
  ['<function=click><parameter=target>3</parameter><parameter=note>in XML</parameter></function>', 'in XML'],
  ['click(3)', undefined],
])('the note of %j is %j', (reply, note) => {
  expect(parse(reply).note).toBe(note);
});

test('only syntax outside the action language counts as repaired', () => {
  const replies = ['Sure.\n```\ntype(3,"a b")\n```', 'type(3, tea)', 'Click [3]', '{"click": 3,}'];
  expect(replies.map((reply) => parse(reply).repaired)).toEqual([false, true, true, true]);
});

const read = ({ calls }) => calls.map(({ actionText, problem }) => actionText ?? problem);

test.each([
  [
    'Note: a\nAction: type(2, "tea")\nAction: click(3)\nAction: finish("done")',
    ['type(2, "tea")', 'click(3)', 'finish("done")'],
  ],
  ['Action 1: click(2)\nAction 2: click(3)', ['click(2)', 'click(3)']],
  ['Action: click(2)\nclick(3)', ['click(2)', 'click(3)']],
  ['Action: press("Tab")\nAction: press("Tab")', ['press("Tab")', 'press("Tab")']],
  ['[{"action": "click", "id": 2}, {"action": "click", "id": 3}]', ['click(2)', 'click(3)']],
  [
    '{"actions": [{"click": 2}, {"zoom": 2}, {"click": 3}]}',
    ['click(2)', expect.stringContaining('could not be read'), 'click(3)'],
  ],
  ['<tool_call>back</tool_call>\n<tool_call>wait</tool_call>', ['back()', 'wait()']],
  ['Action: click(2)\nAction: click()', ['click(2)', expect.stringContaining('which element')]],
  // A call that is only said again must not toggle something twice.
  ['Action: click(3)\n<|begin_of_box|>click(3)<|end_of_box|>', ['click(3)']],
  ['Action: click(3)\n<tool_call>{"name": "click", "arguments": {"id": 3}}</tool_call>', ['click(3)']],
  ['Action: click(3)\nYes, that is it.\nAction: click(3)', ['click(3)']],
])('%j holds the calls %j', (reply, calls) => expect(read(parse(reply))).toEqual(calls));

test("a provider's tool calls are read one for one, and the text beside them is never run", () => {
  const toolCalls = [
    ['type', '{"target": "3", "text": "tea", "note": "typed"}'],
    ['key_combination', '{"keys": "Control+A"}'],
    ['back', ''],
    ['finish', '{"answer": "4'],
    ['zoom', '{}'],
  ].map(([name, given], index) => ({ id: `c${index}`, name, arguments: given }));
  const parsed = parseFirst('Action: click(9)', { actions: standardActions, cutOff: false, toolCalls });
  expect(read(parsed)).toEqual([
    'type(3, "tea")',
    'press("Control+A")',
    'back()',
    expect.stringContaining('unbalanced'),
    expect.stringContaining('no action zoom'),
  ]);
  expect(parsed.note).toBe('typed');
});
