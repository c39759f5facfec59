// What the routes that name targets by coordinates share.
import { isPointing, numberOrPointSyntax, pointSyntax } from '../../actions/target-syntax.js';
import { ActionFailure } from '../../browser/driver-types.js';
import { isField } from '../../browser/snapshot/content.js';
import type { Control, Snapshot } from '../../browser/snapshot-types.js';
import { centre, contains, intersect, nearest, type Point, type Size } from '../../base/geometry.js';
import { type PointSpace, toSpace } from '../../models/providers/points.js';
import { aimOf, type PointedTarget } from './aim.js';
import { inViewport, spaceFor } from './screenshot-points.js';
import { describeOverflow } from '../text/header.js';
import { optionsOf } from '../options.js';
import type { Resolved, Route, RouteDefinition, View } from '../route.js';
import { plainScreenshot } from '../marks/screenshot.js';

const ANY_SIZE = { width: 1280, height: 800 };

function describeSpace({ width, height, yFirst }: PointSpace): string {
  const [across, down] = [
    `from 0 at the left to ${width} at the right`,
    `from 0 at the top to ${height} at the bottom`,
  ];
  return `Points: the first number runs ${yFirst ? down : across}, the second ${yFirst ? across : down}.`;
}

/** Screenshots show no scroll bars, so without these lines nothing would tell that a pane has more. */
function paneLines({ controls, viewport }: Snapshot, space: PointSpace): string[] {
  return controls.flatMap(({ box, more, outOfSight }) => {
    const shown = intersect(box, { x: 0, y: 0, ...viewport });
    if (!more || !shown || outOfSight) return [];
    const { x, y } = toSpace(centre(shown), space, viewport);
    return `Pane at ${x}, ${y}: ${describeOverflow(more)}`;
  });
}

/** A drop-down that is open has passed the focus to its list. */
function focusedField(controls: Control[]): Control {
  const [field, other] = controls.filter(
    (control) => isField(control) && (control.focused || (control.options && control.expanded)),
  );
  if (field && !other) return field;
  throw new ActionFailure('Give the point of the field, before the text.');
}

/** What lay at a point and round it, on the page that the model saw. */
async function surroundingsOf(
  { snapshot, driver }: View,
  point?: Point,
): Promise<Pick<PointedTarget, 'controls' | 'blocks' | 'hit'>> {
  const controls = snapshot.controls.filter(({ role, outOfSight }) => role !== 'pane' && !outOfSight);
  let hit = point && (await driver.controlAt(point));
  // If the page was drawn again while the model thought, the nodes have gone, and only their boxes are left to go by.
  if (point && !hit && (await driver.hasChanged()))
    hit = nearest(
      controls.filter(({ box }) => contains(box, point)),
      point,
    );
  return { controls, blocks: snapshot.blocks, hit };
}

export interface Pointing extends Route {
  /** What the model is told of an image of the viewport. Its next points are read as that image's. */
  caption(view: View, image: Size): string;
}

/** A route that sends a plain screenshot, and acts where the model points unless `correct` moves the point. */
export function pointingRoute(correct?: (pointed: PointedTarget) => Resolved): Pointing {
  let space: PointSpace;

  function caption({ snapshot, model, options }: View, image: Size): string {
    space = spaceFor(options, model, image);
    return [...paneLines(snapshot, space), 'The screenshot is attached.', describeSpace(space)].join('\n');
  }

  return {
    caption,
    async observe(view) {
      const image = await plainScreenshot(view);
      return { text: caption(view, image), image };
    },
    async resolve(target, view, purpose) {
      const { controls, viewport } = view.snapshot;
      if (target.kind === 'focus') return { control: focusedField(controls) };
      const point = target.kind === 'point' ? inViewport(target.point, space, viewport) : undefined;
      if (point && purpose === 'place') return { point };
      const description =
        'name' in target ? target.name : 'description' in target ? target.description : undefined;
      const find = async (): Promise<PointedTarget> => ({
        point,
        description,
        purpose,
        ...(await surroundingsOf(view, point)),
      });
      if (correct && target.kind !== 'number') return correct(await find());
      if (point) return { point, aim: async () => aimOf(point, await find()) };
      throw new ActionFailure('Name the target by its point in the screenshot.');
    },
  };
}

/** The route with its examples written y first, if that is how this model writes a point. */
export function withModelsAxisOrder(route: RouteDefinition, model: View['model']): RouteDefinition {
  const { syntax } = route;
  if (!(isPointing(syntax) || syntax.alsoPoints) || !spaceFor(optionsOf(route), model, ANY_SIZE).yFirst)
    return route;
  return { ...route, syntax: syntax.alsoPoints ? numberOrPointSyntax(true) : pointSyntax(syntax.kind, true) };
}
