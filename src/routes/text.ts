import { standardActions } from '../actions/index.js';
import { byNumber } from '../actions/target-syntax.js';
import { renderPageText } from './text/page-text.js';
import { resolveNumber, type RouteDefinition, type View } from './route.js';

export function textObservation({ snapshot }: View): string {
  return `Page text:\n${renderPageText(snapshot)}`;
}

export const text: RouteDefinition = {
  name: 'text',
  about: 'Visible text and numbered controls, in reading order',
  guide:
    'You see the page as text, in reading order. Each element that you can act on is written as ' +
    '[number] role "name", then its state. Blank lines part rows and cards, and | parts columns. ~~Text~~ is struck out.',
  syntax: byNumber,
  actions: standardActions,
  sends: { textOnly: true, images: false },
  create: () => ({
    observe: (view) => Promise.resolve({ text: textObservation(view) }),
    resolve: resolveNumber,
  }),
};
