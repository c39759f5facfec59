// What changed between two steps, in a few lines.
import { added, scrollOf } from '../../browser/snapshot/changes.js';
import { isControl, itemsOf, textOf } from '../../browser/snapshot/content.js';
import type { Snapshot } from '../../browser/snapshot-types.js';
import { withoutLineBreaks, settledStateWords, writeState, type StateWriter } from '../text/page-text.js';
import { mention, shortQuote } from './control-lines.js';
import type { IdentifiedControl } from '../../runtime/control-identity/pairing.js';

const MAX_OF_A_KIND = 6;
const LONGEST_STATE = 80;

export interface IdentifiedPage {
  snapshot: Snapshot;
  all: IdentifiedControl[];
}

function listing(label: string, items: string[]): string[] {
  const rest = items.length > MAX_OF_A_KIND ? [`and ${items.length - MAX_OF_A_KIND} more`] : [];
  return items.length > 0 ? [`- ${label}: ${[...items.slice(0, MAX_OF_A_KIND), ...rest].join('; ')}`] : [];
}

function counted(label: string, items: unknown[]): string[] {
  return items.length > 0
    ? [`- ${label}: ${items.length} ${items.length === 1 ? 'control' : 'controls'}`]
    : [];
}

function change(now: IdentifiedControl, old: IdentifiedControl): string[] {
  const write: StateWriter = (name, value) =>
    writeState(name, value).length > LONGEST_STATE
      ? `another ${name}`
      : withoutLineBreaks(writeState(name, value));
  const states = ({ control }: IdentifiedControl): string[] => settledStateWords(control, write);
  const gained = added(states(old), states(now));
  const lost = added(states(now), states(old));
  const parts = [
    ...(now.control.name === old.control.name ? [] : [`was named ${shortQuote(old.control.name)}`]),
    ...(gained.length > 0
      ? [`now ${gained.join(' ')}`]
      : lost.length > 0
        ? [`no longer ${lost.join(' ')}`]
        : []),
  ];
  const isEdited = now.control.value !== old.control.value;
  return parts.length > 0 || isEdited ? [`${mention(now)} ${parts.join(', ') || 'has another value'}`] : [];
}

function textsOf({ snapshot }: IdentifiedPage): string[] {
  return itemsOf(snapshot).flatMap((item) => (isControl(item) ? [] : textOf(item)));
}

function differences(before: IdentifiedPage, now: IdentifiedPage): string[] {
  const olds = new Map(before.all.map((each) => [each.id, each]));
  const ids = new Set(now.all.map(({ id }) => id));
  const kept = now.all.filter(({ id }) => olds.has(id));
  const arrived = now.all.filter(({ id }) => !olds.has(id));
  const departed = before.all.filter(({ id }) => !ids.has(id));
  const changed = listing(
    'changed',
    kept.flatMap((each) => change(each, olds.get(each.id)!)),
  );
  if (now.snapshot.scope === 'viewport' && scrollOf(before.snapshot) !== scrollOf(now.snapshot))
    return [
      '- the view scrolled',
      ...counted('came into view', arrived),
      ...counted('left the view', departed),
      ...changed,
    ];

  const isAway = ({ node }: IdentifiedControl): boolean =>
    (now.snapshot.anchors!.elsewhere[node] ?? 'hidden') !== 'hidden';
  const covered = kept.filter(({ id, coveredBy }) => coveredBy && !olds.get(id)!.coveredBy);
  const uncovered = kept.filter(({ id, coveredBy }) => !coveredBy && olds.get(id)!.coveredBy);
  const order = before.all.filter(({ id }) => ids.has(id));
  const isReordered =
    covered.length + uncovered.length === 0 && kept.some(({ id }, index) => id !== order[index]?.id);
  return [
    ...listing('added', arrived.map(mention)),
    ...listing('gone', departed.filter((each) => !isAway(each)).map(mention)),
    ...counted('left the view', departed.filter(isAway)),
    ...changed,
    ...(isReordered ? ['- controls changed their order'] : []),
    ...counted('now covered', covered),
    ...counted('no longer covered', uncovered),
    // Text that is merely behind a dialog has not come or gone.
    ...(uncovered.length > 0
      ? []
      : listing('new text', added(textsOf(before), textsOf(now)).map(shortQuote))),
    ...(covered.length > 0 ? [] : listing('text gone', added(textsOf(now), textsOf(before)).map(shortQuote))),
  ];
}

export function renderChanges(before: IdentifiedPage, now: IdentifiedPage): string[] {
  const [old, fresh] = [before.snapshot, now.snapshot];
  const isLoaded = old.anchors!.document !== fresh.anchors!.document;
  const hasMoved = isLoaded
    ? old.url !== fresh.url
    : new URL(old.url).pathname !== new URL(fresh.url).pathname;
  if (hasMoved) return ['Since the last step: this is a new page.'];
  const lines = [...(isLoaded ? ['- the page was loaded again'] : []), ...differences(before, now)];
  return lines.length > 0
    ? ['Since the last step:', ...lines]
    : ['Since the last step: no change in text or controls.'];
}
