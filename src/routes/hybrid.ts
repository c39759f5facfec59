import { look, standardActions } from '../actions/index.js';
import { byNumberOrPoint } from '../actions/target-syntax.js';
import { isField } from '../browser/snapshot/content.js';
import type { Control } from '../browser/snapshot-types.js';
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
  return causes.find((cause) => cause && triggers.includes(cause)) || undefined;
}

/** Whether a control's line leaves out what it shows. A field or a checkbox is explained by the words beside it. */
function isUnreadable(control: Control): boolean {
  const { role, name, title, icon, href, checked, outOfSight } = control;
  if (outOfSight || role === 'pane' || isField(control) || checked !== undefined) return false;
  return role === 'canvas' || !(name || title || icon || href);
}

function create(): Route {
  /** Whether the model has had a whole screenshot since the page last changed. */
  let hasSeenPage = false;
  /** The addresses at which it has had one while something unreadable was in view. */
  const pictured = new Set<string>();
  let latest: { last?: LastResult; escalation?: EscalationCause } = {};
  return {
    async observe(view, given) {
      // A reply with no action gets the same picture again, as it would on vision.
      const isRetry = given && !given.effect && !given.failure && given.unchanged;
      const { triggers } = view.options;
      const { url, controls } = view.snapshot;
      const needsPicture = !pictured.has(url) && controls.some(isUnreadable);
      if (!isRetry) {
        const cause = given && causeOf(given, triggers);
        const unreadable = needsPicture && triggers.includes('unreadable') ? 'unreadable' : undefined;
        latest = { last: given, escalation: cause ?? unreadable };
      }
      const { last, escalation } = latest;
      hasSeenPage &&= given?.unchanged === true;
      if (!escalation) return { text: textObservation(view) };
      const target = escalation === 'look' && last?.effect?.kind === 'look' ? last.effect.target : undefined;
      // Numbers hold only while the page is unchanged; otherwise the whole screenshot is the safe answer.
      const focus = target && 'control' in target && last?.unchanged ? target.control : undefined;
      hasSeenPage ||= !focus;
      if (needsPicture && !focus) pictured.add(url);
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
