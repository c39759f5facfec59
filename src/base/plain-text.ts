import { stripVTControlCharacters } from 'node:util';

/** Text that cannot move, colour or reorder a terminal. Line breaks and tabs stay. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '');
}

/** The same, on one line. */
export function plainLine(text: string): string {
  return plain(text).replace(/\s+/g, ' ');
}
