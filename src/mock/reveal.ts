// Brings into view what a screenshot hides, as a person would. Without this, a limit of the mock would count as
// a loss for the image routes.
//
//   A value that runs past the end of its field:   scroll the field sideways, and join the views.
//   A value that ends in an ellipsis:              hover over it, and read the tooltip.
//   Identical icons:                               hover over each, until a tooltip has the wanted words.
//
// Only a tooltip that the page draws can help, because the browser's own never appear in a screenshot.
// The End key is no use, since some versions of Chromium ignore it in a read-only field.
import { describeBriefly } from './explain.js';
import type { Reader } from './readers/reader.js';
import type { Decision, Note } from './reply.js';
import type { ElementQuery, ValueQuery } from './solution.js';

/** The fewest characters that two views of a field must share to be joined. */
const LEAST_OVERLAP = 6;
/** A letter that the field's edge cuts through is misread as up to this many characters. */
const MISREAD_AT_EDGE = 3;

/** Joins the start and the end of a value where they overlap, if they do. */
export function joinOverlapping(start: string, end: string): string | undefined {
  for (let length = Math.min(start.length, end.length); length >= LEAST_OVERLAP; length--) {
    for (let skipped = 0; skipped <= MISREAD_AT_EDGE && skipped + length <= end.length; skipped++) {
      const at = start.lastIndexOf(end.slice(skipped, skipped + length));
      if (at >= 0 && start.length - at - length <= MISREAD_AT_EDGE)
        return start.slice(0, at) + end.slice(skipped);
    }
  }
  return undefined;
}

/** The value, or a decision that will show more of it. Nothing, if it is not in view. */
export async function readWholeValue(
  query: ValueQuery,
  note: Note,
  reader: Reader,
): Promise<string | Decision | undefined> {
  const value = await reader.read(query);
  if (!value) return undefined;
  const { text, cutBy, target } = value;
  const start = note.cutOff;
  const giveUp = (reason: string): Decision => ({ action: { verb: 'fail', text: reason }, note });

  if (cutBy === 'ellipsis') {
    if (start === undefined && target)
      return { action: { verb: 'hover', targets: [target] }, note: { ...note, cutOff: text } };
    const why = target ? 'hovering over it shows no more' : 'it has no mark to hover over';
    return giveUp(`The screenshot cuts the value short at "${text}", and ${why}.`);
  }
  const joined = start === undefined ? text : joinOverlapping(start, text);
  if (joined === undefined)
    return giveUp(
      `The field starts with "${start}" and goes on with "${text}", and I cannot join the two. ` +
        'This is a limit of the mock, not of the route.',
    );
  // A field that has been scrolled to its end still looks full, so only a view that adds nothing shows the end.
  if (!cutBy || !target || joined === start) return joined;
  return {
    action: { verb: 'scroll', direction: 'right', targets: [target] },
    note: { ...note, cutOff: joined },
  };
}

/**
 * For an element with both an icon and a name, where several icons fit: the target whose tooltip shows the name,
 * or a decision to hover over the next one.
 */
export async function hoverOverTwins(
  element: ElementQuery,
  note: Note,
  reader: Reader,
): Promise<string | Decision | undefined> {
  const { text, icon } = element;
  if (text === undefined || icon === undefined) return undefined;
  if (note.hovering && (await reader.sees(text))) return note.hovering[0];
  const hovering = note.hovering?.slice(1) ?? (await reader.twins(element));
  const descriptions = [describeBriefly({ icon })];
  if (hovering[0])
    return { action: { verb: 'hover', targets: [hovering[0]], descriptions }, note: { ...note, hovering } };
  if (!note.hovering) return undefined;
  const reason = `The ${icon} icons look the same, and hovering over each does not show which is "${text}".`;
  return { action: { verb: 'fail', text: reason }, note };
}
