import { type ActionDefinition, onPage } from '../action.js';

export const scroll: ActionDefinition = {
  name: 'scroll',
  aliases: ['scroll_down', 'scroll_up', 'scroll_left', 'scroll_right', 'scroll_at', 'scroll_document'],
  help: ({ call, one, the }) =>
    `${call('scroll', { direction: 'down' })}: scroll the page down (or up, left, right). ${call('scroll', { direction: 'down', selector: one })} scrolls inside ${the('element')}`,
  read(args) {
    const direction = args.choice('direction', ['down', 'up', 'left', 'right']);
    args.ignore(/^(window|page)$/i);
    const pane = args.optionalTarget();
    return onPage(async ({ driver, resolve }) =>
      driver.scroll(direction, pane && (await resolve(pane, 'place'))),
    );
  },
};

export const back: ActionDefinition = {
  name: 'back',
  aliases: ['go_back', 'navigate_back', 'press_back'],
  help: ({ call }) => `${call('back')}: return to the previous page`,
  read: () => onPage(({ driver }) => driver.back()),
};

export const goto: ActionDefinition = {
  name: 'goto',
  aliases: ['navigate', 'go_to_url', 'open_url', 'visit_url'],
  help: ({ call }) => `${call('goto', { url: '"/path"' })}: open an address that you were given`,
  read(args) {
    const address = args.text('url', 'address', 'path');
    return onPage(({ driver }) => driver.goto(address));
  },
};

export const wait: ActionDefinition = {
  name: 'wait',
  aliases: ['wait_for', 'sleep', 'noop', 'wait_5_seconds'],
  help: ({ call }) =>
    `${call('wait')}: wait while the page is loading. ${call('wait', { text: '"Saved"' })} waits until that text appears`,
  read(args) {
    // A duration is dropped: the wait ends when the page changes.
    args.ignore(/^[\d.]+ ?(m?s|seconds?)?$/);
    const text = args.optionalText();
    return onPage(({ driver }) => driver.wait(text || undefined));
  },
};
