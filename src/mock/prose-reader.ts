import { numberedLines } from './numbered-lines.js';
import type { PageFormat } from './reader.js';

export const proseLines: PageFormat = { ...numberedLines, opening: 'Prose:' };
