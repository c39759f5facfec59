import { Veil } from './masking.js';

/** The script is wrapped in a function that takes these. */
declare const settings: ConstructorParameters<typeof Veil>;

(window as unknown as Record<symbol, Veil>)[Symbol.for('routebench.veil')] ??= new Veil(...settings);
