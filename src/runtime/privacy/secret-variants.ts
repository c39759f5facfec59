// What pages commonly make of a value when they show it again: "Card ending 4242", or "14 March 1990" for
// 1990-03-14. A variant is redacted under a name of its own, so it is never mistaken for the value.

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

function localisedForms(value: string): string[] {
  const day = new Date(value);
  if (DATE.test(value) && !Number.isNaN(day.getTime()))
    return LOCALES.flatMap((locale) =>
      DATE_FORMS.map((form) => day.toLocaleDateString(locale, { ...form, timeZone: 'UTC' })),
    );
  return AMOUNT.test(value) ? LOCALES.map((locale) => Number(value).toLocaleString(locale)) : [];
}

/** A card's last four digits, the part of an e-mail address before the @, and a date or amount written out. */
export function variantsOf(name: string, value: string): [name: string, text: string][] {
  // The user name counts only if it has a digit, dot or underscore. Redacting a plain word such as "admin" would
  // also blank out the page's own links and buttons.
  const user = /^(?=[^@]*[\d._])([\w.+-]{5,})@[\w.-]+$/.exec(value)?.[1];
  const forms = [...new Set(localisedForms(value))].filter((form) => form !== value);
  const variants = {
    last4: ACCOUNT.test(value) ? value.replace(/\D/g, '').slice(-4) : undefined,
    user,
    ...Object.fromEntries(forms.map((form, at) => [`written${at + 1}`, form])),
  };
  return Object.entries(variants).flatMap(([kind, text]) => (text ? [[`${name}_${kind}`, text]] : []));
}
