import { FrameMask } from './frame-mask.js';

/** The script is wrapped in a function that takes these. */
declare const settings: ConstructorParameters<typeof FrameMask>;

(window as unknown as Record<symbol, FrameMask>)[Symbol.for('routebench.mask')] ??= new FrameMask(
  ...settings,
);
