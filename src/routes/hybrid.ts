import { look, standardActions } from '../actions/index.js';
import type { EscalationCause } from '../records/episode.js';
import { resolveNumber } from './numbers.js';
import type { LastResult, Route, RouteDefinition } from './route.js';
import { markedScreenshot } from './screenshot.js';
import { pageText, text } from './text.js';

function causeOf({ effect, failed, unchanged, repeated }: LastResult): EscalationCause | undefined {
  if (effect?.kind === 'look') return 'look';
  if (effect?.kind === 'fail') return 'give-up';
  if (failed) return 'failed-target';
  if (effect && unchanged) return 'no-change';
  if (effect && repeated) return 'repeat';
  return undefined;
}

function create(): Route {
  /** Whether the model has had a whole screenshot since the page last changed. */
  let hasSeenPage = false;
  let latest: LastResult | undefined;
  return {
    async observe(view, given) {
      // A reply with no action gets the same picture again, as it would on vision.
      const isRetry = given && !given.effect && !given.failed && given.unchanged;
      const last = (latest = isRetry ? latest : given);
      hasSeenPage &&= given?.unchanged === true;
      const escalation = last && causeOf(last);
      if (!escalation) return { text: pageText(view) };
      const spot = last.effect?.kind === 'look' ? last.effect.spot : undefined;
      // Numbers hold only while the page is unchanged; otherwise the whole screenshot is the safe answer.
      const focus = spot && 'control' in spot && last.unchanged ? spot.control : undefined;
      hasSeenPage ||= !focus;
      const caption = focus ? `A picture of element ${focus.id} is attached.` : 'A screenshot is attached.';
      const image = await markedScreenshot(view, focus?.box);
      return { text: `${caption}\n${pageText(view)}`, image, escalation };
    },
    resolve: resolveNumber,
    review: (effect, snapshot) =>
      effect.kind === 'fail' && snapshot.hasUnreadable && !hasSeenPage
        ? 'Not yet: the page shows things that its text leaves out, so check the screenshot first.'
        : undefined,
  };
}

export const hybrid: RouteDefinition = {
  name: 'hybrid',
  about: 'Text, plus a marked screenshot or crop only when one is needed',
  guide:
    `${text.guide} Text cannot show pictures, charts, icons or colours: call look when you need those. ` +
    'In a screenshot, the same numbers are on magenta badges.',
  actions: [...standardActions, look],
  sends: { textOnly: true, images: true },
  create,
};
