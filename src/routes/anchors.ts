import type { Target } from '../actions/action.js';
import { standardActions } from '../actions/index.js';
import { byId } from '../actions/target-syntax.js';
import { ActionFailure } from '../browser/driver-types.js';
import type { Snapshot } from '../browser/snapshot-types.js';
import { type Diagnosis, diagnoseListed, diagnoseMissing } from './anchors/advice.js';
import { renderChanges, type IdentifiedPage } from './anchors/changes.js';
import { renderCovered, renderPage } from './anchors/control-lines.js';
import { LastingIds } from '../runtime/control-identity/lasting-ids.js';
import { withoutLineBreaks } from './text/page-text.js';
import type { Route, RouteDefinition } from './route.js';

const ANY_REMEDY = 'another element or action; scroll or wait if what you need is not here';

function idOf(target: Target): string | undefined {
  if (target.kind === 'number') return `e${target.id}`;
  return target.kind === 'name' && /^e\d{1,9}$/i.test(target.name) ? target.name.toLowerCase() : undefined;
}

function create(): Route {
  const ids = new LastingIds();
  const see = (snapshot: Snapshot): IdentifiedPage => ({ snapshot, all: ids.identify(snapshot) });
  let shown: IdentifiedPage | undefined;

  function advise(failure: ActionFailure, now: IdentifiedPage, targets: Target[] = []): string {
    const named = targets.flatMap((target) => idOf(target) ?? []);
    const diagnose = (id: string): Diagnosis | undefined => {
      const found = now.all.find((each) => each.id === id);
      return found ? diagnoseListed(found, now) : diagnoseMissing(id, ids.recall(id), now);
    };
    const { cause, remedy } = named.map(diagnose).find(Boolean) ?? {
      cause: withoutLineBreaks(failure.message).replace(/\.$/, ''),
      remedy: ANY_REMEDY,
    };
    return `Your last action failed: ${cause}. Try: ${remedy}.`;
  }

  return {
    observe({ snapshot }, last) {
      const now = see(snapshot);
      const lines = [
        ...(last?.failure ? [advise(last.failure, now, last.targets)] : []),
        ...(shown ? renderChanges(shown, now) : []),
        ...renderCovered(now.all),
        'Page, with ids:',
        renderPage(snapshot, now.all),
      ];
      shown = now;
      return Promise.resolve({ text: lines.join('\n') });
    },
    async resolve(target, { driver, snapshot }) {
      const id = idOf(target);
      if (id === undefined)
        throw new ActionFailure('Name an element by its id: the letter e and a number, as in its brackets.');
      const wasGiven = ids.recall(id) !== undefined;
      // The page may have been drawn again while the model thought.
      const now = see(await driver.snapshot(snapshot.scope, ['anchors']));
      const found = wasGiven && now.all.find((each) => each.id === id);
      if (found) return { control: found.control, at: 'at' in target ? target.at : undefined };
      const { cause, remedy } = diagnoseMissing(id, wasGiven ? ids.recall(id) : undefined, now);
      throw new ActionFailure(`That cannot be done, as ${cause}: ${remedy}.`);
    },
    nameOf: (control) => shown?.all.find((each) => each.control === control)?.id,
  };
}

export const anchors: RouteDefinition = {
  name: 'anchors',
  about: 'Text with lasting ids, each control’s box, context and visibility, and what changed',
  guide:
    'You see the page as text, in reading order. Each element that you can act on is written as ' +
    '[id] role "name", its state, @x,y,width,height in pixels, and the row, card, section, form or dialog that it is in. ' +
    'It is in plain sight unless its line says otherwise; to use a covered one, first dismiss what covers it. ' +
    'Above the page you are told what has changed since your last action, and why that action failed if it did.',
  syntax: byId,
  actions: standardActions,
  details: ['anchors'],
  sends: { textOnly: true, images: false },
  create,
};
