// Why an action on an id failed, judged from the page as it is now, and what to try.
import type { OutOfView } from '../../browser/snapshot-types.js';
import type { IdentifiedPage } from './changes.js';
import { mention, nameObstacle } from './control-lines.js';
import type { IdentifiedControl } from '../../runtime/control-identity/pairing.js';

const DIRECTIONS = { above: 'up', below: 'down', left: 'left', right: 'right' };

export interface Diagnosis {
  cause: string;
  remedy: string;
}

/** For an id that is not on the list. It holds no page text, as it is also the action's result. */
export function diagnoseMissing(
  id: string,
  last: IdentifiedControl | undefined,
  { snapshot }: IdentifiedPage,
): Diagnosis {
  if (!last) return { cause: `no element has had the id ${id}`, remedy: 'use an id from the list' };
  const where: OutOfView | undefined = [last.node, ...last.frames]
    .map((node) => snapshot.anchors!.elsewhere[node])
    .find(Boolean);
  if (where === 'hidden')
    return { cause: `${id} is hidden now`, remedy: 'open what it is in or dismiss what is over it, or wait' };
  if (where) return { cause: `${id} is out of view`, remedy: `scroll ${DIRECTIONS[where]} to it` };
  return {
    cause: `${id} is no longer on the page`,
    remedy: 'use an id from the list, or wait if the page is loading',
  };
}

/** For a control that is listed. Nothing, if it could be acted on. */
export function diagnoseListed(
  { id, control, coveredBy }: IdentifiedControl,
  { all }: IdentifiedPage,
): Diagnosis | undefined {
  if (coveredBy) {
    const ways = all.filter(({ node }) => coveredBy.controls.includes(node)).map(mention);
    const remedy =
      ways.length > 0
        ? `dismiss that first, with one of its controls (${ways.join('; ')}) or the Escape key`
        : 'wait for that to go, dismiss it with the Escape key, or scroll';
    return { cause: `${id} is covered by ${nameObstacle(coveredBy)}`, remedy };
  }
  if (!control.disabled) return undefined;
  return { cause: `${id} is disabled`, remedy: 'fill in or tick what it depends on, or wait' };
}
