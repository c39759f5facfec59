// The most input tokens that a provider may count for a request, which is what a budget must reserve for it.
//
// Text and images are allowed one and a half times our estimate, and more once the provider has been seen to count more.
// Images need extra care: a 1280×800 screenshot is about 1,300 tokens on most models and 36,835 on the dearest. So until
// a model with no known image rule has billed an image, each is reserved at the dearest rate.
import type { Size } from '../../base/geometry.js';
import { DEAREST_IMAGES, imageTokens, type ImageRule, UNKNOWN_IMAGES } from '../providers/tokens.js';

/** Room for the tokens that a chat template adds. */
const TEMPLATE_TOKENS = 100;
const FIRST_FACTOR = 1.5;
/** How far above the highest count so far a later one may go. */
const HEADROOM = 1.2;

export interface Input {
  /** Our estimate of the request's text. */
  textTokens: number;
  images: Size[];
}

function tokensOf(rule: ImageRule, images: Size[]): number {
  return images.reduce((tokens, image) => tokens + imageTokens(rule, image), 0);
}

export class InputCeiling {
  private textFactor = FIRST_FACTOR;
  /** Absent while nothing is known of what an image costs. */
  private imageFactor?: number;

  constructor(private readonly rule: ImageRule) {
    if (rule !== UNKNOWN_IMAGES) this.imageFactor = FIRST_FACTOR;
  }

  /** Whether the ceiling for this input rests on the dearest rate. */
  assumesDearest({ images }: Input): boolean {
    return images.length > 0 && this.imageFactor === undefined;
  }

  of({ textTokens, images }: Input): number {
    const forImages =
      this.imageFactor === undefined
        ? tokensOf(DEAREST_IMAGES, images)
        : tokensOf(this.rule, images) * this.imageFactor;
    return (textTokens + TEMPLATE_TOKENS) * this.textFactor + forImages;
  }

  /** Takes in what the provider counted. In a request with images, they are blamed for all that our estimate missed. */
  learn({ textTokens, images }: Input, counted: number): void {
    if (images.length === 0) {
      this.textFactor = Math.max(this.textFactor, (HEADROOM * counted) / (textTokens + TEMPLATE_TOKENS));
      return;
    }
    const factor = (HEADROOM * (counted - textTokens)) / tokensOf(this.rule, images);
    this.imageFactor = Math.max(this.imageFactor ?? FIRST_FACTOR, factor);
  }
}
