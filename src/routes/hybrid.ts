import { look, standardActions } from '../actions/index.js';
import { byNumberOrPoint } from '../actions/target-syntax.js';
import type { EscalationCause } from '../records/episode.js';
import { withPoints } from './points/screenshot-points.js';
import { resolveNumber, type LastResult, type Route, type RouteDefinition } from './route.js';
import { markedScreenshot } from './marks/screenshot.js';
import { textObservation, text } from './text.js';

function causeOf(last: LastResult, triggers: EscalationCause[]): EscalationCause | undefined {
  const { effect, failure, change, repeated } = last;
  const causes = [
    effect?.kind === 'look' && 'look',
    effect?.kind === 'fail' && 'give-up',
    failure && 'failed-target',
    change && change !== 'changed' && 'no-change',
    effect && repeated && 'repeat',
  ] as const;
  return causes.find((cause): cause is EscalationCause => !!cause && triggers.includes(cause));
}

function create(): Route {
  /** Whether the model has had a whole screenshot since the page last changed. */
  let hasSeenPage = false;
  let latest: LastResult | undefined;
  return {
    async observe(view, given) {
      // A reply with no action gets the same picture again, as it would on vision.
      const isRetry = given && !given.effect && !given.failure && given.unchanged;
      const last = (latest = isRetry ? latest : given);
      hasSeenPage &&= given?.unchanged === true;
      const escalation = last && causeOf(last, view.options.triggers);
      if (!escalation) return { text: textObservation(view) };
      const target = last.effect?.kind === 'look' ? last.effect.target : undefined;
      // Numbers hold only while the page is unchanged; otherwise the whole screenshot is the safe answer.
      const focus = target && 'control' in target && last.unchanged ? target.control : undefined;
      hasSeenPage ||= !focus;
      const caption = focus ? `A picture of element ${focus.id} is attached.` : 'A screenshot is attached.';
      const image = await markedScreenshot(view, focus?.box);
      return { text: `${caption}\n${textObservation(view)}`, image, isCrop: focus !== undefined, escalation };
    },
    resolve: resolveNumber,
    review: (effect, { snapshot, options }) =>
      effect.kind === 'fail' && options.triggers.includes('give-up') && snapshot.hasUnreadable && !hasSeenPage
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
  syntax: byNumberOrPoint,
  actions: [...standardActions, look],
  sends: { textOnly: true, images: true },
  hasTriggers: true,
  create: () => withPoints(create()),
};
