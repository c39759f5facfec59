import { standardActions } from '../actions/index.js';
import { bySelector } from '../actions/target-syntax.js';
import { ActionFailure } from '../browser/driver-types.js';
import type { Control } from '../browser/snapshot-types.js';
import type { RouteDefinition, View } from './route.js';
import { renderProse } from './text/prose.js';

const COPY = 'copy one from the description';

async function find(selector: string, view: View): Promise<Control> {
  const { controls } = view.snapshot;
  const offered = controls.find((control) => control.selector === selector);
  if (offered) return offered;
  const matched = await view.driver.match(selector, controls);
  if (matched.length === 1) return matched[0]!;
  throw new ActionFailure(
    matched.length > 1
      ? `That selector is ambiguous, as it matches ${matched.length} visible controls; ${COPY}.`
      : `That selector matches 0 visible controls; ${COPY}, and scroll if what you need is not there.`,
  );
}

export const selectors: RouteDefinition = {
  name: 'selectors',
  about: 'A prose description of the page, with a CSS selector for each control; replies are JSON',
  guide:
    'You are given a description of the page, in reading order, with a paragraph for each row or card. ' +
    'What the page says is in quotes. Each element that you can act on has a sentence that ends in its CSS selector, ' +
    'between backticks; >>> in a selector steps into a frame or shadow root.',
  syntax: bySelector,
  actions: standardActions,
  details: ['selectors'],
  sends: { textOnly: true, images: false },
  create: () => ({
    observe: ({ snapshot }) => Promise.resolve({ text: `Page description:\n${renderProse(snapshot)}` }),
    async resolve(target, view) {
      if (target.kind !== 'name') throw new ActionFailure(`Name an element by its CSS selector; ${COPY}.`);
      return { control: await find(target.name.trim().replace(/^`(.*)`$/s, '$1'), view), at: target.at };
    },
    nameOf: (control) => control.selector,
  }),
};
