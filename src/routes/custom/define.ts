// Makes a whole route from the little that a user writes, and keeps their mistakes from passing for a model's.
import { look, standardActions } from '../../actions/index.js';
import { byNumber, byOwnId, byPoint } from '../../actions/target-syntax.js';
import { PageTimeout, within } from '../../browser/timeouts.js';
import { messageOf, UsageError } from '../../base/errors.js';
import type { Image } from '../../models/model.js';
import type { RouteOptions } from '../options.js';
import { OwnIds } from './own-ids.js';
import { pointingRoute } from '../points/pointing-route.js';
import { plainSize } from '../marks/screenshot.js';
import { type PublicControl, type PublicSnapshot, publicSnapshot } from './public-snapshot.js';
import { readShown } from './shown.js';
import {
  resolveNumber,
  type LastResult,
  type Observation,
  type Route,
  type RouteDefinition,
  type View,
} from '../route.js';

export interface OwnView<Memory = Record<string, unknown>> extends View {
  snapshot: PublicSnapshot;
  /** Empty when an episode begins, and kept from step to step. */
  memory: Partial<Memory>;
}

/** Text alone, or text and an image. An image may be the bytes of a PNG, JPEG or WebP. */
export type Shown = string | { text?: string; image?: Image | Uint8Array };

export interface OwnRoute<Memory = Record<string, unknown>> extends Partial<Omit<RouteOptions, 'triggers'>> {
  name: string;
  about?: string;
  /** Tells the model how to read what `observe` shows. */
  guide: string;
  /** When `observe` gives an image. The default is never. */
  images?: 'never' | 'sometimes' | 'always';
  /** Offers the model `look()`, after which `last.effect.kind` is `look`. */
  look?: boolean;
  /** How the model names a target: by number (the default), by a point of the image, or by the id that this gives a control. */
  targets?: 'numbers' | 'points' | ((control: PublicControl, view: OwnView<Memory>) => string);
  observe(view: OwnView<Memory>, last?: LastResult): Shown | Promise<Shown>;
  /** Rewrites a reply of your own form in the action language. */
  parse?(reply: string): string;
}

const OBSERVE_MS = 60_000;

/** The error for what a route's own code threw, with the place in that code. */
function routeError(name: string, part: string, error: unknown): UsageError {
  const place =
    error instanceof Error && /([^\\/( ]+:\d+):\d+\)?$/m.exec(error.stack?.split(/\n\s+at /)[1] ?? '');
  return new UsageError(
    `The ${part} of route ${name} threw${place ? ` at ${place[1]}` : ''}: ${messageOf(error)}`,
  );
}

function textFrom(name: string, part: string, call: () => unknown): string {
  let given: unknown;
  try {
    given = call();
  } catch (error) {
    throw routeError(name, part, error);
  }
  if (typeof given === 'string') return given;
  throw new UsageError(`The ${part} of route ${name} gave ${typeof given}; have it return text.`);
}

function create(own: OwnRoute): Route {
  const { name, targets, images = 'never' } = own;
  const memory = {};
  const pointing = targets === 'points' ? pointingRoute() : undefined;
  const ids = typeof targets === 'function' ? new OwnIds(name) : undefined;

  async function show(view: OwnView, last?: LastResult): Promise<Observation> {
    let shown: unknown;
    try {
      shown = await within(OBSERVE_MS, Promise.resolve(own.observe(view, last)));
    } catch (error) {
      // If the browser is what broke, this throws its error, and the route is not blamed.
      await view.screenshot();
      if (error instanceof PageTimeout)
        throw new UsageError(`The observe of route ${name} did not return in time.`);
      throw routeError(name, 'observe', error);
    }
    return readShown(shown, name, images);
  }

  return {
    async observe(given, last) {
      let shot: Promise<Buffer> | undefined;
      const view = {
        ...given,
        snapshot: publicSnapshot(given.snapshot),
        memory,
        screenshot: () => (shot ??= given.screenshot()),
      };
      if (typeof targets === 'function')
        ids?.assign(view.snapshot.controls, (each) => textFrom(name, 'targets', () => targets(each, view)));
      const { text, image } = await show(view, last);
      const escalation = image && last?.effect?.kind === 'look' ? 'look' : undefined;
      if (!pointing) return { text, image, escalation };
      const { width, height } = await plainSize(view);
      if (image?.width !== width || image.height !== height)
        throw new UsageError(
          `Route ${name} takes points, so give an image of the plain screenshot's size, ${width}×${height}.`,
        );
      return { text: [pointing.caption(view, image), text].filter(Boolean).join('\n'), image };
    },
    resolve: (...given) => (pointing ?? ids ?? { resolve: resolveNumber }).resolve(...given),
    nameOf: (control) => ids?.nameOf(control),
    parse: own.parse && ((reply) => textFrom(name, 'parse', () => own.parse!(reply))),
  };
}

export function buildOwnRoute(own: OwnRoute): RouteDefinition {
  const { name, about = 'Your own route', guide, targets, images = 'never' } = own;
  const { imageWidth, jpegQuality, scope, history, prompt, coordinates } = own;
  // A route's own parser may keep only the first of several actions, and the model would not be told.
  const { actions = own.parse && 1, calls, memory, effort, maxImages } = own;
  const options = Object.entries({
    imageWidth,
    jpegQuality,
    scope,
    history,
    prompt,
    coordinates,
    actions,
    calls,
    memory,
    effort,
    maxImages,
  });
  return {
    name,
    about,
    guide,
    syntax: typeof targets === 'function' ? byOwnId : targets === 'points' ? byPoint : byNumber,
    actions: own.look ? [...standardActions, look] : standardActions,
    sends: { textOnly: images !== 'always', images: images !== 'never' },
    options: Object.fromEntries(options.filter(([, value]) => value !== undefined)),
    create: () => create(own),
  };
}
