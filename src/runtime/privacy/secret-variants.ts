// What pages make of a value when they show it again. Each has a name of its own, since it is not the value.

const DATE = /^\d{4}-\d\d-\d\d$/;
const DATE_FORMS: Intl.DateTimeFormatOptions[] = [
  { dateStyle: 'long' },
  { dateStyle: 'medium' },
  { year: 'numeric', month: 'numeric', day: 'numeric' },
  { year: 'numeric', month: '2-digit', day: '2-digit' },
];
const LOCALES = ['en-US', 'en-GB', 'de', 'fr', 'es', 'zh'];
/** An account, card or telephone number, and not a date or an amount. */
const ACCOUNT = /^[A-Z]{0,2}(?:[\s()+-]*\d){9,32}$/;
const AMOUNT = /^[1-9]\d{3,8}(\.\d\d?)?$/;

function writtenForms(value: string): string[] {
  const day = new Date(value);
  if (DATE.test(value) && !Number.isNaN(day.getTime()))
    return LOCALES.flatMap((locale) =>
      DATE_FORMS.map((form) => day.toLocaleDateString(locale, { ...form, timeZone: 'UTC' })),
    );
  return AMOUNT.test(value) ? LOCALES.map((locale) => Number(value).toLocaleString(locale)) : [];
}

/** By name: a card's last four digits, the part of an e-mail address before the @, a date or amount written out. */
export function rewritingsOf(name: string, value: string): [string, string][] {
  // A plain word such as "admin" is also what a page calls its own controls.
  const user = /^(?=[^@]*[\d._])([\w.+-]{5,})@[\w.-]+$/.exec(value)?.[1];
  const forms = [...new Set(writtenForms(value))].filter((form) => form !== value);
  const parts = {
    last4: ACCOUNT.test(value) ? value.replace(/\D/g, '').slice(-4) : undefined,
    user,
    ...Object.fromEntries(forms.map((form, at) => [`written${at + 1}`, form])),
  };
  return Object.entries(parts).flatMap(([part, text]) => (text ? [[`${name}_${part}`, text]] : []));
}
