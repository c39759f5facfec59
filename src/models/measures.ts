import type { Size } from '../geometry.js';
import type { Model } from './model.js';
import { traitsOf } from './providers.js';
import { countTokens, imageTokens, seenSize } from './tokens.js';

/** The parts of a model that follow from its name alone. */
export function measuresOf(name: string): Pick<Model, 'name' | 'estimate' | 'toPixels'> {
  const { image: rule, coordinates } = traitsOf(name);
  return {
    name,
    estimate: (text, image) => countTokens(text) + (image ? imageTokens(rule, image) : 0),
    toPixels(point, image) {
      if (coordinates === 'pixels') return point;
      const { x, y } = coordinates === 'thousandths-yx' ? { x: point.y, y: point.x } : point;
      const space = coordinates === 'resized' ? seenSize(rule, image) : { width: 1000, height: 1000 };
      return { x: (x * image.width) / space.width, y: (y * image.height) / space.height };
    },
  };
}

/** Estimated input tokens of some text and any number of images. */
export function estimateAll(model: Pick<Model, 'estimate'>, text: string, images: Size[]): number {
  return images.reduce((tokens, image) => tokens + model.estimate('', image), model.estimate(text));
}
