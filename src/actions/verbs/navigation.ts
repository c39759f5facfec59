import { z } from 'zod';
import { ActionFailure } from '../../browser/driver-types.js';
import { find as findText } from '../../browser/input/finding.js';
import * as navigation from '../../browser/input/navigation.js';
import { scroll as scrollPane } from '../../browser/input/scrolling.js';
import { waitForChange, waitForText } from '../../browser/settle/waiting.js';
import { definePageAction, targetField } from '../action.js';
import { rejectArguments } from '../parse/argument-list.js';

const direction = z.enum(['down', 'up', 'left', 'right']);

export const scroll = definePageAction({
  name: 'scroll',
  aliases: ['scroll_down', 'scroll_up', 'scroll_left', 'scroll_right', 'scroll_at', 'scroll_document'],
  schema: z.object({ direction, target: targetField('place').optional() }),
  example: ({ call }) => call('scroll', { direction: 'down' }),
  help: ({ call, one, the }) =>
    `scroll the page down (or up, left, right). ${call('scroll', { direction: 'down', selector: one })} scrolls inside ${the('element')}`,
  read(args) {
    const chosen = args.choice('direction', direction.options);
    // Tools count an amount in pixels, notches or screens, so it is dropped. The history shows one plain scroll.
    args.ignore(/^(window|page)$/i, /^((scroll)?amount|step|magnitude|distance)$/);
    return { direction: chosen, target: args.optionalTarget() };
  },
  perform: (input, { direction, target }) => scrollPane(input, direction, target),
});

export const find = definePageAction({
  name: 'find',
  aliases: ['find_text', 'scroll_to_text', 'find_on_page'],
  schema: z.object({ text: z.string(), target: targetField('place').optional() }),
  example: ({ call }) => call('find', { text: '"text"' }),
  help: () => 'scroll the page or its lists to that text',
  read: (args) => ({
    text: args.text('query').trim() || rejectArguments('lacks its text'),
    target: args.optionalTarget(),
  }),
  perform: (input, { text, target }) => findText(input, text, target),
});

export const back = definePageAction({
  name: 'back',
  aliases: ['go_back', 'navigate_back', 'press_back'],
  schema: z.object({}),
  example: ({ call }) => call('back'),
  help: () => 'return to the previous page',
  read: () => ({}),
  async perform(input) {
    if (await navigation.back(input)) return;
    if (!input.hasTabBehind) throw new ActionFailure('There is no earlier page to go back to.');
    await input.page.close();
  },
});

export const goto = definePageAction({
  name: 'goto',
  aliases: ['navigate', 'go_to_url', 'open_url', 'visit_url'],
  schema: z.object({ url: z.string() }),
  example: ({ call }) => call('goto', { url: '"/path"' }),
  help: () => 'open an address that you were given',
  read: (args) => ({ url: args.text('url', 'address', 'path') }),
  // The site-limits interceptor has checked the address, and made it absolute.
  perform: (input, { url }) => navigation.goto(input, url),
});

export const wait = definePageAction({
  name: 'wait',
  aliases: ['wait_for', 'sleep', 'noop', 'wait_5_seconds'],
  schema: z.object({ text: z.string().optional() }),
  example: ({ call }) => call('wait'),
  help: ({ call }) =>
    `wait while the page is loading. ${call('wait', { text: '"Saved"' })} waits until that text appears`,
  read(args) {
    // A duration is dropped: the wait ends when the page changes.
    args.ignore(/^[\d.]+ ?(m?s|seconds?)?$/, /^(duration|seconds|time)$/);
    return { text: args.optionalText() || undefined };
  },
  async perform(input, { text }) {
    if (text?.trim()) return waitForText(input, text);
    const { snapshot, lastSnapshot, settleMs } = input;
    return waitForChange(snapshot, lastSnapshot ?? (await snapshot('viewport')), settleMs / 2);
  },
});
