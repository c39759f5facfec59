import { openRuntime } from '../../src/runtime/runtime.js';

/** Gives a runtime a method for each action, so that a test can write `driver.click(target)`. */
export function withShorthand(runtime) {
  const perform = (verb, args = {}) => runtime.perform({ verb, ...args });
  return Object.assign(runtime, {
    click: (target, count = 1) => perform(count === 2 ? 'double_click' : 'click', { target }),
    hover: (target) => perform('hover', { target }),
    type: (target, text) => perform('type', { target, text }),
    select: (target, option) => perform('select', { target, option }),
    press: (key) => perform('press', { key }),
    drag: (from, to) => perform('drag', { from, to }),
    scroll: (direction, target?) => perform('scroll', { direction, target }),
    back: () => perform('back'),
    goto: (url) => perform('goto', { url }),
    wait: (text?) => perform('wait', { text }),
  });
}

export const drive = async (page, options = {}) => withShorthand(await openRuntime(page, options));
