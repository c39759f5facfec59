// Compares running text, in which a number, a price or a date may be written in another way.
//
//   containsText('Paid 1.299,00 € on 31 Jan 2024', 'paid €1299 on 2024-01-31')   // true
//   containsText('Version 1.10', 'Version 1.1')                                  // false
import { mentions, normalizeText, splitAtOptionalSpaces } from '../../base/text.js';
import { withIsoDates } from './dates.js';
import { NUMERAL, readQuantity } from './numbers.js';

/** In "2 $5 notes", the sign belongs to the 5. */
const AMOUNT = new RegExp(
  String.raw`-?\p{Sc} ?-?${NUMERAL}|(?<![\p{L}\d])-?${NUMERAL}(?: ?\p{Sc}(?! ?\d))?`,
  'gu',
);

/** Gives each date and number one spelling. Only a price loses its last zeros: 1.10 may be a version. */
function withPlainValues(text: string): string {
  return withIsoDates(normalizeText(text)).replace(AMOUNT, (written) => {
    const quantity = readQuantity(written);
    if (!quantity) return written;
    return quantity.units[0] ? `${quantity.units[0]}${quantity.values[0]}` : quantity.digits;
  });
}

/** Whether a page's text holds the words whole. */
export function containsText(text: string, words: string): boolean {
  return mentions(text, words) || mentions(withPlainValues(text), withPlainValues(words));
}

/** Whether two normalized texts say the same. */
export function isSameText(given: string, expected: string): boolean {
  const key = (text: string): string => splitAtOptionalSpaces(text).join('\0');
  return key(given) === key(expected) || key(withPlainValues(given)) === key(withPlainValues(expected));
}
