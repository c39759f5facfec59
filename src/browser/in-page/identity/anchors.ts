// The `anchors` detail: each control's context and visibility, the covered controls, and where earlier ones are.
import { area, type Box, centre, intersect } from '../../../base/geometry.js';
import { type FrameCapture, type FrameItem, type FrameView, LIMITS } from '../../snapshot/frame-types.js';
import type { Anchor, Context, OutOfView } from '../../snapshot-types.js';
import { viewportBox } from '../viewport.js';
import type { Composer } from '../snapshot/compose.js';
import { Contexts, type ElementContext } from './contexts.js';
import type { Layer } from '../snapshot/occlusion.js';
import { describe } from '../snapshot/describe.js';
import { attribute, closest, matches, parentOf, rectOf, Siblings, styleOf, tagOf } from '../flat-tree.js';
import { hitAt, reaches } from '../hit-test.js';
import { isControlOrFrame } from '../snapshot/grouping.js';
import { explicitName, pictureLabelOf, shorten } from '../snapshot/names.js';
import { Obstacles } from './obstacles.js';
import type { ControlCandidate } from '../snapshot/parts.js';
import { documentName, elementKey, lookUp, nodeName } from '../registry.js';
import { PICTURE_ROLES } from '../snapshot/roles.js';
import { shownTexts } from './shown-texts.js';

const TRAITS = ['href', 'name', 'data-id', 'data-key', 'data-action'];

/** The keys of the controls and frames that have been listed in this document. */
const everListed = new Set<number>();

const sizeable = (box: Box | undefined): Box | undefined =>
  box && Math.min(box.width, box.height) >= 2 ? box : undefined;

function visibilityOf({ element, rendered, box, ancestry, role }: ControlCandidate): Anchor['visibility'] {
  const visible = sizeable(intersect(box, ancestry.view));
  if (!visible) return 'out of view';
  const hit = hitAt(centre(visible));
  const isClear =
    role === 'pane' ||
    PICTURE_ROLES.has(role) ||
    reaches(hit, element, rendered) ||
    closest(rendered, (each) => each === hit);
  if (!isClear) return 'partly covered';
  return area(visible) < 0.9 * area(box) ? 'partly in view' : undefined;
}

function traitsOf(element: Element): string {
  // `value` identifies a radio button, checkbox or button. In other controls it is the user's input, and changes.
  const names = matches(element, '[type=radio], [type=checkbox], button') ? [...TRAITS, 'value'] : TRAITS;
  return shorten(names.flatMap((name) => attribute(element, name) ?? []).join(' '), LIMITS.name);
}

/** On which side of the view an element lies: of the nearest pane that cuts it off, or else of the viewport. */
function whereOutOfView(rendered: Element): OutOfView {
  if (!rendered.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return 'hidden';
  const { x, y } = centre(rectOf(rendered));
  const sideOf = (view: Box): OutOfView | undefined => {
    if (y < view.y || y > view.y + view.height) return y < view.y ? 'above' : 'below';
    if (x < view.x || x > view.x + view.width) return x < view.x ? 'left' : 'right';
    return undefined;
  };
  const cuts = (each: Element): boolean =>
    !matches(each, 'html, body') && /auto|scroll/.test(styleOf(each).overflow) && !!sideOf(rectOf(each));
  const pane = closest(parentOf(rendered), cuts);
  return sideOf(pane ? rectOf(pane) : viewportBox()) ?? 'hidden';
}

class AnchorBuilder {
  private readonly contexts = new Contexts();
  private readonly siblings = new Siblings();

  anchorOf(element: Element, rendered: Element): Anchor {
    const found = this.around(rendered);
    const row = found.find((each) => each.row)?.element;
    const steps: number[] = [];
    for (let each: Element | undefined = rendered; each && each !== row; each = parentOf(each))
      steps.push(this.siblings.indexOf(each));
    const contexts = found.map(({ kind, texts, row }): Context => ({ kind, texts, row }));
    return {
      node: nodeName(elementKey(element)),
      frames: [],
      contexts,
      near: found.find((each) => each.row)?.texts ?? this.contexts.near(rendered),
      traits: traitsOf(element),
      path: steps.join('.'),
    };
  }

  /** A list item that holds only a link, as in a row's menu, is skipped in favour of the row round it. */
  private around(rendered: Element): ElementContext[] {
    const found = this.contexts.of(rendered).filter(({ element, row }) => row || element !== rendered);
    const [inner, outer] = found.filter(({ row }) => row);
    const isBare = outer && inner!.texts.join() === shownTexts(rendered).join() && tagOf(rendered) === 'a';
    return isBare && outer.kind === 'row' ? found.filter((each) => each !== inner) : found;
  }
}

/** Gives each control its anchor, and adds an item for each covered control. */
export function addAnchors(
  items: FrameItem[],
  { offered, passedOver }: Composer,
  layers: Layer[],
  view: FrameView,
): FrameCapture['anchors'] {
  const builder = new AnchorBuilder();
  const candidates = new Map([...offered.keys()].map((candidate) => [candidate.element, candidate]));
  for (const item of items.filter(isControlOrFrame)) {
    const { element, rendered } = lookUp(item.key)!;
    const anchor = builder.anchorOf(element, rendered);
    const candidate = candidates.get(element);
    if (item.kind === 'frame') {
      const frame = { kind: 'frame', texts: [shorten(pictureLabelOf(element), 100)].filter(Boolean) };
      item.inherited = { node: anchor.node, contexts: [frame, ...anchor.contexts] };
    } else item.anchor = { ...anchor, visibility: candidate && visibilityOf(candidate) };
  }

  const obstacles = new Obstacles(layers, [...candidates.keys()], view.coveredAreas);
  const covered = passedOver.filter(
    ({ element, role, box, ancestry }) =>
      role !== 'pane' && !candidates.has(element) && sizeable(intersect(box, ancestry.reach)),
  );
  for (const candidate of covered.slice(0, LIMITS.covered)) {
    const { element, rendered, box, ancestry } = candidate;
    const visible = sizeable(intersect(box, ancestry.view));
    const control = describe(
      candidate,
      visible ?? box,
      explicitName(element).name,
      shownTexts(rendered),
      true,
    );
    const coveredBy = obstacles.over(rendered, visible);
    items.push({ ...control, anchor: { ...builder.anchorOf(element, rendered), coveredBy } });
  }

  const listed = new Set(items.filter(isControlOrFrame).map(({ key }) => key));
  const elsewhere: Record<string, OutOfView> = {};
  for (const key of everListed) {
    const rendered = lookUp(key)?.rendered;
    if (!rendered) everListed.delete(key);
    else if (!listed.has(key)) elsewhere[nodeName(key)] = whereOutOfView(rendered);
  }
  for (const key of listed) everListed.add(key);
  return { document: documentName, elsewhere };
}
