import { expect, test } from 'vitest';
import { parsePrompt } from '../../src/mock/prompt.js';

const text = (words) => ({ type: 'text', text: words });
const image = (bytes) => ({
  type: 'image_url',
  image_url: { url: `data:image/jpeg;base64,${Buffer.from(bytes).toString('base64')}` },
});
const page = (line) => `Page text:\n${line}\n\nEnd of the page.`;
const start = [
  { role: 'system', content: 'look(): get a screenshot' },
  {
    role: 'user',
    content: [
      image('old'),
      text(`Goal: Pay.\n\nActions so far: none\n\nScroll: 9 px more below\n${page('Cart')}`),
    ],
  },
  { role: 'assistant', content: null, tool_calls: [] },
  { role: 'tool', content: page('Address') },
  { role: 'assistant', content: 'Note: {"step":1}\nAction: click(1)' },
];

test('in a conversation, the mock reads the first goal and the newest page, image and note', () => {
  const newest = { role: 'user', content: [image('new'), text(`Scroll: all in view\n${page('Paid')}`)] };
  expect(parsePrompt([...start, newest])).toMatchObject({
    goal: 'Pay.',
    canLook: true,
    note: '{"step":1}',
    below: false,
    lines: [{ text: 'Paid' }],
    image: Buffer.from('new'),
  });
});

test('an image from an earlier turn is not taken for the present page', () => {
  expect(parsePrompt([...start, { role: 'user', content: page('Paid') }]).image).toBeUndefined();
});
