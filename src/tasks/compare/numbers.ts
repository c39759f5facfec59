// Reads numbers and currencies in normalized text, however they are written.
//
//   readQuantity('$1,234.50')    // { values: ['1234.5'], digits: '1234.50', units: ['$'] }
//   readQuantity('1 234,5 eur')  // { values: ['1234.5'], digits: '1234.5', units: ['eur'] }
import { normalizeText } from '../../base/text.js';

export interface Quantity {
  /** What it may stand for, as decimal text, so that no digit is lost. Only the likes of "1.234 €" have two. */
  values: string[];
  /** Without grouping, but with the zeros that tell the code 007 from 7 and the version 1.10 from 1.1. */
  digits: string;
  /** Whatever stands before and after it. */
  units: string[];
}

/** In the order tried: 1234.5, 1,234.5 (or India's 1,23,456), 1 234,5 and 1.234,5. */
const NOTATIONS = [
  /^(\d*)(?:\.(\d+))?$/,
  /^([1-9]\d{0,2}(?:(?:,\d{3})*|(?:,\d\d)+),\d{3})(?:\.(\d+))?$/,
  /^([1-9]\d{0,2}(?:[ ']\d{3})+)(?:[.,](\d+))?$/,
  /^(\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$/,
];
export const NUMERAL = String.raw`(?:\d+(?:[.,']\d+| \d{3}(?!\d))*|\.\d+)`;
const QUANTITY = new RegExp(String.raw`^([+-]?)([^\d+-]*?) ?([+-]?)(${NUMERAL}) ?(\D*)$`);

/** The text as one number with what stands round it, if it is that. */
export function readQuantity(text: string): Quantity | undefined {
  const [, outerSign = '', before = '', innerSign = '', numeral, after = ''] = QUANTITY.exec(text) ?? [];
  if (!numeral || (outerSign && innerSign)) return undefined;
  const sign = outerSign + innerSign === '-' ? '-' : '';
  const readings = NOTATIONS.flatMap((notation) => {
    const [, whole, fraction] = notation.exec(numeral) ?? [];
    return whole === undefined
      ? []
      : [`${sign}${whole.replace(/\D/g, '') || 0}${fraction ? `.${fraction}` : ''}`];
  });
  if (readings[0] === undefined) return undefined;
  // "1.234" and "1,234" are read as in English. Countries that swap the two marks put the currency last.
  const values = readings.slice(0, /^\p{Sc}$/u.test(after) ? 2 : 1).map(withoutSpareZeros);
  return { values, digits: readings[0], units: [before, after].filter(Boolean) };
}

function withoutSpareZeros(digits: string): string {
  const plain = digits.replace(/^(-?)0+(?=\d)/, '$1').replace(/\.0+$|(\.\d*[1-9])0+$/, '$1');
  return plain === '-0' ? '0' : plain;
}

/** Whether text is a quantity. 007, 1e3 and a 20-digit id are codes, which a number would not keep whole. */
export function isPlainNumber(text: string): boolean {
  return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) && text.replace(/\D/g, '').length <= 15;
}

/** Spellings that `Intl` does not have in English or Chinese. */
const LOCAL_SPELLINGS: Record<string, string[]> = {
  CNY: ['元', '块', 'rmb'],
  JPY: ['円'],
  KRW: ['원'],
  RUB: ['руб', 'руб.'],
  INR: ['rs', 'rs.'],
  USD: ['美金'],
};
let currenciesBySpelling: Map<string, string[]> | undefined;

function listCurrencies(): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const currency of Intl.supportedValuesOf('currency')) {
    const spell = (locale: string, currencyDisplay: 'symbol' | 'narrowSymbol' | 'name', count = 2): string =>
      new Intl.NumberFormat(locale, {
        style: 'currency',
        currency,
        currencyDisplay,
        minimumFractionDigits: 0,
      })
        .formatToParts(count)
        .find(({ type }) => type === 'currency')!.value;
    const names = [spell('en', 'name', 1), spell('en', 'name')];
    const spellings = [
      ...[
        currency,
        spell('en', 'symbol'),
        spell('en', 'narrowSymbol'),
        spell('zh', 'symbol'),
        spell('zh', 'name'),
      ],
      ...names.flatMap((name) => [name, name.split(' ').at(-1)!]),
      ...(LOCAL_SPELLINGS[currency] ?? []),
    ];
    // A lone letter is too often something else: "42k" is not 42 kyat.
    for (const spelling of spellings.map(normalizeText).filter((each) => !/^[a-z]$/.test(each)))
      found.set(spelling, [...(found.get(spelling) ?? []), currency]);
  }
  return found;
}

/** The codes of the currencies that a normalized sign, code or name may mean. */
const currenciesOf = (unit: string): string[] => (currenciesBySpelling ??= listCurrencies()).get(unit) ?? [];

export const isCurrency = (unit: string): boolean =>
  /^(?!¢)\p{Sc}$/u.test(unit) || currenciesOf(unit).length > 0;

/** Many currencies share these signs. In an expected answer they mean the best-known one. */
const USUAL_CURRENCY: Record<string, string[]> = { $: ['USD'], '£': ['GBP'] };
export const PERCENT: string[] = ['%', 'percent', 'per cent'];

/** Whether `given` is another way to write the unit `expected`. */
export function isSameUnit(given: string, expected: string): boolean {
  if (given === expected || (PERCENT.includes(given) && PERCENT.includes(expected))) return true;
  const meant = USUAL_CURRENCY[expected] ?? currenciesOf(expected);
  return meant.some((currency) => currenciesOf(given).includes(currency));
}
