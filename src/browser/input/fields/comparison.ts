// Decides whether a field holds what was typed. A mask may change the form of a text, but not what it says.
//
//   typed "2025550143", held "+1 (202) 555-0143"   reformatted
//   typed "12.50",      held "1250"                different

export type Match = 'same' | 'reformatted' | 'cut' | 'different';

/** What masks add and drop, including the underscore that marks a place not yet filled. */
const SEPARATORS = /[\s\p{Cf}\p{Pd}\p{Sc}.,:/()+_%]/gu;
const COUNTRY_CODE = /^\+\d{1,3}/;

const withoutSeparators = (text: string): string =>
  text.normalize('NFKC').toLowerCase().replace(SEPARATORS, '');
const lettersOf = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, '');

/** Each number that a text such as "$1,250.5" may mean. "1.250" has two readings, and a date or a code has none. */
export function amountsIn(text: string): number[] {
  const [, before = '', digits = ''] =
    /^([^\d.,]*)([\d.,][\d.,'’\s]*)\D*$/.exec(text.normalize('NFKC')) ?? [];
  // The dash of "INV-12" is a hyphen, but that of "CHF-12", as the Swiss write it, is a minus.
  const [dash, word] = /(\p{L}*)[-−]/u.exec(before) ?? [];
  const sign = dash && (!word || Intl.supportedValuesOf('currency').includes(word)) ? -1 : 1;
  return ['.', ','].flatMap((point) => {
    const [whole = '', fraction = '', ...rest] = digits.trim().split(point);
    const isGrouped = /^(\d*|[1-9]\d{0,2}(\D\d{2,3})*\D\d{3})$/.test(whole);
    if (!isGrouped || /\D/.test(fraction) || rest.length > 0 || whole + fraction === '') return [];
    return sign * Number(`${whole.replace(/\D/g, '')}.${fraction}`);
  });
}

/** `fixed` is what the field shows when it has been emptied, such as "INV-". */
export function compareField(typed: string, held: string, fixed = ''): Match {
  if (held.trim() === typed.trim()) return 'same';
  if (saysTheSame(typed, held, fixed)) return 'reformatted';
  const kept = withoutSeparators(held);
  const all = withoutSeparators(typed);
  return kept !== '' && kept !== all && all.startsWith(kept) ? 'cut' : 'different';
}

function saysTheSame(typed: string, held: string, fixed: string): boolean {
  const [wanted, kept, template] = [typed, held, fixed].map(withoutSeparators);
  if (wanted === '') return typed.trim() === '' && (kept === template || amountsIn(held).includes(0));
  const code = COUNTRY_CODE.exec(held)?.[0].slice(1) ?? '';
  if (kept!.endsWith(wanted!) && kept !== wanted && code.startsWith(kept!.slice(0, -wanted!.length)))
    return true;
  const [meant, shown] = [amountsIn(typed), amountsIn(held)];
  // A code such as "AB-12" or "02134" is no amount, and nor is one with more digits than a number can hold.
  const isAmount =
    !/^(\p{L}|0\d\d)/u.test(typed) && wanted!.length <= 15 && meant.length > 0 && shown.length > 0;
  if (isAmount) return meant.some((it) => shown.includes(it)) && lettersOf(held).includes(lettersOf(typed));
  return [wanted, template! + wanted!, wanted! + template!].includes(kept) || sameNumbers(typed, held);
}

/** A date or a time whose parts were padded: "3/4/2025" and "03/04/2025". */
function sameNumbers(typed: string, held: string): boolean {
  const parts = (text: string): string =>
    text
      .toLowerCase()
      .replace(/\b0(?=\d\b)/g, '')
      .split(SEPARATORS)
      .filter(Boolean)
      .join(' ');
  return parts(typed) === parts(held);
}

/**
 * An editor may drop blank lines, or turn "**bold**" into bold type. It may not add anything, such as a closing
 * bracket or an indent, nor join lines.
 */
export function compareDocument(typed: string, held: string): Match {
  const [wanted = '', kept = ''] = [typed, held].map((text) =>
    text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ').trimEnd(),
  );
  if (wanted === kept) return 'same';
  const words = (text: string): string =>
    text
      .split('\n')
      .map((line) => line.match(/[\p{L}\p{N}]+/gu)?.join(' '))
      .filter(Boolean)
      .join('\n');
  const size = (text: string): number => text.replaceAll('\n', '').length;
  if (words(wanted) !== '' && words(wanted) === words(kept) && size(kept) <= size(wanted))
    return 'reformatted';
  return kept !== '' && wanted.startsWith(kept) ? 'cut' : 'different';
}
