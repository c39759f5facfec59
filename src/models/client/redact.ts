/** This many characters of a key in a row count as the key, since servers echo them cut short too. */
const RUN = 10;
/** Anything shorter is a stand-in such as `EMPTY`, and hiding it would damage replies. */
const SHORTEST = 6;

/** Makes a function that hides a key, whole, in part, URL-encoded or in base64, in text from a server. */
export function redactor(key = ''): (text: string) => string {
  if (key.length < SHORTEST) return (text) => text;
  const forms = [
    key,
    encodeURIComponent(key),
    btoa(key),
    btoa(`Bearer ${key}`).slice(8),
    ...key.split('.').slice(1),
  ];
  const runs = forms
    .filter((form) => form.length >= SHORTEST)
    .flatMap((form) =>
      Array.from({ length: Math.max(1, form.length - RUN + 1) }, (_, at) => form.slice(at, at + RUN)),
    );
  const choices = [...new Set(runs)].map((run) => run.replace(/\W/g, '\\$&')).join('|');
  const pattern = new RegExp(`(?:${choices})(?:[\\w.%+/=*-]*[\\w=])?`, 'g');
  return (text) => text.replace(pattern, '[key]');
}
