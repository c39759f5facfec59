// Makes a whole route from the little that a user writes, and keeps their mistakes from passing for a model's.
import { look, standardActions } from '../actions/index.js';
import { byNumber, byOwnId, byPoint } from '../actions/naming.js';
import { OWN_ID } from '../actions/targets.js';
import { Unresponsive, within } from '../browser/deadline.js';
import { ActionFailure } from '../browser/driver-types.js';
import type { Control } from '../browser/snapshot-types.js';
import { messageOf, UsageError } from '../errors.js';
import type { Image } from '../models/model.js';
import { resolveNumber } from './numbers.js';
import type { RouteOptions } from './options.js';
import { pointingRoute } from './points.js';
import { plainSize } from './screenshot.js';
import { readShown } from './shown.js';
import type { LastResult, Observation, Route, RouteDefinition, View } from './route.js';

export interface OwnView<Memory = Record<string, unknown>> extends View {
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
  targets?: 'numbers' | 'points' | ((control: Control, view: OwnView<Memory>) => string);
  observe(view: OwnView<Memory>, last?: LastResult): Shown | Promise<Shown>;
  /** Rewrites a reply of your own form in the action language. */
  parse?(reply: string): string;
}

const OBSERVE_MS = 60_000;

/** The error for what a route's own code threw, with the place in that code. */
function blame(name: string, part: string, error: unknown): UsageError {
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
    throw blame(name, part, error);
  }
  if (typeof given === 'string') return given;
  throw new UsageError(`The ${part} of route ${name} gave ${typeof given}; have it return text.`);
}

/** An id that no reply could name would pass for the model's failure. */
function idFrom(name: string, call: () => unknown): string {
  const id = textFrom(name, 'targets', call);
  if (OWN_ID.test(id)) return id;
  throw new UsageError(
    `The targets of route ${name} gave the id ${JSON.stringify(id)}; give one word of up to 60 letters, digits, -, _, . or /.`,
  );
}

function create(own: OwnRoute): Route {
  const { name, targets, images = 'never' } = own;
  const memory = {};
  const pointing = targets === 'points' ? pointingRoute() : undefined;
  let ids = new Map<Control, string>();

  async function show(view: OwnView, last?: LastResult): Promise<Observation> {
    let shown: unknown;
    try {
      shown = await within(OBSERVE_MS, Promise.resolve(own.observe(view, last)));
    } catch (error) {
      // If the browser is what broke, this throws its error, and the route is not blamed.
      await view.screenshot();
      if (error instanceof Unresponsive)
        throw new UsageError(`The observe of route ${name} did not return in time.`);
      throw blame(name, 'observe', error);
    }
    return readShown(shown, name, images);
  }

  const resolveId: Route['resolve'] = (target) => {
    const id = target.kind === 'name' ? target.name : undefined;
    const called = (fold: (text?: string) => string | undefined): Control[] =>
      [...ids.keys()].filter((each) => fold(ids.get(each)) === fold(id));
    const [exact, twin] = called((text) => text?.normalize('NFKC'));
    const [loose, other] = called((text) => text?.toLowerCase());
    const control = exact ?? (other ? undefined : loose);
    if (twin)
      throw new UsageError(
        `Route ${name} gives two controls the id ${JSON.stringify(id)}; make each id unique.`,
      );
    if (!control) throw new ActionFailure('No element has that id; use one that you see now.');
    return { control, at: 'at' in target ? target.at : undefined };
  };

  return {
    async observe(given, last) {
      let shot: Promise<Buffer> | undefined;
      const view = { ...given, memory, screenshot: () => (shot ??= given.screenshot()) };
      if (typeof targets === 'function')
        ids = new Map(view.snapshot.controls.map((each) => [each, idFrom(name, () => targets(each, view))]));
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
    resolve: (...given) =>
      (pointing ?? { resolve: typeof targets === 'function' ? resolveId : resolveNumber }).resolve(...given),
    nameOf: (control) => ids.get(control),
    parse: own.parse && ((reply) => textFrom(name, 'parse', () => own.parse!(reply))),
  };
}

export function routeOf(own: OwnRoute): RouteDefinition {
  const { name, about = 'Your own route', guide, targets, images = 'never' } = own;
  const { imageWidth, jpegQuality, scope, history, prompt, coordinates } = own;
  const options = Object.entries({ imageWidth, jpegQuality, scope, history, prompt, coordinates });
  return {
    ...{ name, about, guide },
    naming: typeof targets === 'function' ? byOwnId : targets === 'points' ? byPoint : byNumber,
    actions: own.look ? [...standardActions, look] : standardActions,
    sends: { textOnly: images !== 'always', images: images !== 'never' },
    options: Object.fromEntries(options.filter(([, value]) => value !== undefined)),
    create: () => create(own),
  };
}
