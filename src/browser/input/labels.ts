/** A label with its case, spacing and full-width characters normalised, since models do not copy those exactly. */
export function normaliseLabel(text: string): string {
  return text.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();
}

/** The candidate with this label, preferring an exact match. */
export function labelled<T>(
  candidates: T[],
  label: string,
  labelOf: (candidate: T) => string,
): T | undefined {
  return (
    candidates.find((candidate) => labelOf(candidate) === label) ??
    candidates.find((candidate) => normaliseLabel(labelOf(candidate)) === normaliseLabel(label))
  );
}

/** The candidate whose label is cut short to `label`, if there is just one. */
export function abbreviated<T>(
  candidates: T[],
  label: string,
  labelOf: (candidate: T) => string,
): T | undefined {
  const matches = candidates.filter((candidate) => abbreviates(label, labelOf(candidate)));
  return matches.length === 1 ? matches[0] : undefined;
}

/** The option of a native select that a label means. Approvals judge the same option that the action will choose. */
export function findOption<T extends { label: string; value: string }>(
  options: T[],
  label: string,
): T | undefined {
  const labelOf = (option: T): string => option.label;
  return (
    labelled(options, label, labelOf) ??
    options.find(({ value }) => value === label) ??
    abbreviated(options, label, labelOf)
  );
}

/** Whether `part` is `whole` cut short: by an ellipsis, or before a remark in brackets or after a dash. */
function abbreviates(part: string, whole: string): boolean {
  const start = normaliseLabel(part).replace(/\s*\.\.\.$/, '');
  const rest = normaliseLabel(whole).slice(start.length);
  return (
    start !== '' &&
    normaliseLabel(whole).startsWith(start) &&
    (start !== normaliseLabel(part) || /^ [(\-–—]/.test(rest))
  );
}
