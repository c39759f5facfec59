import type { Size } from '../../base/geometry.js';
import type { Model } from '../model.js';
import { type Coordinates, spaceOf } from '../providers/points.js';
import { traitsOf } from '../providers/providers.js';
import { countTokens, imageTokens, seenSize } from '../providers/tokens.js';

/** The parts of a model that follow from its name, and from its coordinates if a probe has found them. */
export function measuresOf(
  name: string,
  coordinates: Coordinates = traitsOf(name).coordinates,
): Pick<Model, 'name' | 'estimate' | 'pointSpace'> {
  const { image: rule } = traitsOf(name);
  return {
    name,
    estimate: (text, image) => countTokens(text) + (image ? imageTokens(rule, image) : 0),
    pointSpace: (image) =>
      coordinates === 'resized' ? spaceOf('pixels', seenSize(rule, image)) : spaceOf(coordinates, image),
  };
}

/** Estimated input tokens of some text and any number of images. */
export function estimateAll(model: Pick<Model, 'estimate'>, text: string, images: Size[]): number {
  return images.reduce((tokens, image) => tokens + model.estimate('', image), model.estimate(text));
}
