import { standardActions } from '../actions/index.js';
import { byNumberOrPoint } from '../actions/target-syntax.js';
import type { Snapshot } from '../browser/snapshot-types.js';
import { describeOverflow } from './text/header.js';
import { withPoints } from './points/screenshot-points.js';
import { resolveNumber, type RouteDefinition } from './route.js';
import { markedScreenshot } from './marks/screenshot.js';

/** Screenshots show no scroll bars, so without these lines nothing would tell that a pane has more. */
function paneLines({ controls }: Snapshot): string[] {
  return controls.flatMap(({ id, more }) => (more ? [`Pane ${id}: ${describeOverflow(more)}`] : []));
}

export const vision: RouteDefinition = {
  name: 'vision',
  aliases: ['som'],
  about: 'A Set-of-Mark screenshot, and no page text',
  guide:
    'You see the page as a screenshot. Each element that you can act on has a magenta box round it, ' +
    'and its number on a magenta badge: inside the box, on its edge, or joined to it by a line.',
  syntax: byNumberOrPoint,
  actions: standardActions,
  sends: { textOnly: false, images: true },
  sendsNoPageText: true,
  create: () =>
    withPoints({
      observe: async (view) => ({
        text: [...paneLines(view.snapshot), 'The screenshot is attached.'].join('\n'),
        image: await markedScreenshot(view),
      }),
      resolve: resolveNumber,
    }),
};
