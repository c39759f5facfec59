/** CSS cannot step into a shadow root or a frame, so this stands between the selectors on either side. */
export const PIERCE = ' >>> ';

/** The selectors between the steps. A `>>>` in quotes, or after a backslash, is no step. */
export function splitAtSteps(selector: string): string[] {
  const parts = [''];
  for (const [token] of selector.matchAll(/>>>|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\\?./gs)) {
    if (token === '>>>') parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}
