// Decides which of a call's arguments make up a target: in `drag(10, 20, 30, 40)` the first two, on a route of points.
import {
  type Argument,
  type ArgumentList,
  isNumber,
  rejectArguments,
  TEXT_KEY,
} from './parse/argument-list.js';
import { isPointing, type TargetSyntax } from './target-syntax.js';
import { readTarget, withAxes, wordsIn, type WrittenTarget, writeTarget } from './targets.js';

/** Where a target stands among the arguments, which decides how a row of numbers is divided. */
export type TargetPosition = 'last' | 'before-text' | 'start' | 'end';

const TARGET_KEY =
  /^((element|target|mark)?(id|index|number)|element|target|mark|bid|ref|pane|(css)?selector|css|label|(start)?(point|box)|coord(inate)?s?|position|bbox|b?box2d|point2d)$/;
const KEYS: Record<TargetPosition, RegExp> = {
  last: TARGET_KEY,
  'before-text': new RegExp(`(?!label)${TARGET_KEY.source}`),
  start: /^(from|start|source)/,
  end: /^(to|end|target|destination|coordinate)/,
};
const DESCRIPTION_KEY = /^(description|what|elementinfo)$/;
/** What models put in a target's field when they mean none. */
const NO_TARGET = /^(window|page|body|html|)$/i;

const isShare = (arg?: Argument): boolean => /^-?[\d.]+ ?%$/.test(arg?.text.normalize('NFKC') ?? '');

export const isBareNumber = (arg?: Argument): boolean => isNumber(arg) && arg?.form !== 'quoted';

/** Several arguments as one, which no rule for numbers divides again. */
const joined = (parts: Argument[]): Argument => {
  const text = parts.map((part) => part.text).join(' ');
  return { text: isNumber(parts[0]) ? `(${text})` : text, form: 'bare' };
};

/** How many of the next arguments make up the target. */
function widthOf(positional: Argument[], position: TargetPosition, syntax: TargetSyntax): number {
  if (isShare(positional[1]) && isShare(positional[2])) return 3;
  const numbers = [...positional, undefined].findIndex((arg) => !isNumber(arg) || arg?.form === 'quoted');
  const endsInQuote = positional[numbers]?.form === 'quoted';
  if (position === 'before-text' && !endsInQuote) return isPointing(syntax) && numbers > 1 ? 2 : 1;
  if (position === 'start' && isShare(positional[numbers])) return Math.max(1, numbers - 1);
  // The numbers end where the other end of the drag begins, as in `drag(640, 400, words="Done")`.
  if (position === 'start' && numbers < positional.length && !endsInQuote) return Math.max(1, numbers);
  const isDescribed = isPointing(syntax) && endsInQuote && numbers === 2;
  return Math.max(1, position === 'start' && !isDescribed ? Math.floor(numbers / 2) : numbers);
}

function takeNamed(remaining: ArgumentList, position: TargetPosition): string[] {
  const texts = remaining.take(KEYS[position]).filter((text) => !NO_TARGET.test(text));
  const xy = [...remaining.take('x'), ...remaining.take('y')];
  return xy.length === 0 ? texts : [...texts, xy.length === 2 ? withAxes(xy[0]!, xy[1]!) : ''];
}

function takePositional(remaining: ArgumentList, position: TargetPosition, syntax: TargetSyntax): string[] {
  const parts = remaining.shift(widthOf(remaining.positional, position, syntax));
  return parts.length > 0 ? [parts.join(' ')] : [];
}

function onlyOne(targets: WrittenTarget[], syntax: TargetSyntax): WrittenTarget | undefined {
  if (new Set(targets.map((each) => writeTarget(each, syntax))).size > 1)
    rejectArguments('names more than one target');
  return targets[0];
}

function elementIn(
  texts: string[],
  remaining: ArgumentList,
  syntax: TargetSyntax,
): WrittenTarget | undefined {
  const inside = remaining.take('at').map((text) => ` ${text.replace(/[,\s]+/g, ' ')}`);
  const target = onlyOne(
    texts.flatMap((text) => readTarget(text + inside.join(''), syntax) ?? []),
    syntax,
  );
  if (target && inside.length > 0 && !('at' in target))
    rejectArguments('needs two percentages for the place inside');
  return target;
}

/** Whether the next argument says what is at a point, and is not the action's text or a second point. */
function descriptionFollows(
  remaining: ArgumentList,
  position: TargetPosition,
  syntax: TargetSyntax,
): boolean {
  const [next, another] = remaining.positional;
  if (next?.form !== 'quoted') return false;
  if (position === 'start') return readTarget(next.text, syntax)?.kind !== 'point';
  if (position !== 'before-text' || remaining.has(TEXT_KEY)) return true;
  // Of two texts, the first is a description only on a route that asks for one.
  return another !== undefined && syntax.kind === 'described-point';
}

/** Reads a point, with its description if the route uses one. */
function pointIn(
  texts: string[],
  remaining: ArgumentList,
  position: TargetPosition,
  syntax: TargetSyntax,
): WrittenTarget | undefined {
  const [words] = texts.filter((text) => wordsIn(text) !== undefined);
  if (words !== undefined) return readTarget(words, syntax);
  const isPoint = (text: string): boolean => readTarget(text, syntax)?.kind === 'point';
  const target = onlyOne(
    texts.filter(isPoint).flatMap((text) => readTarget(text, syntax) ?? []),
    syntax,
  );
  const description = [
    ...(target && descriptionFollows(remaining, position, syntax) ? remaining.shift(1) : []),
    ...remaining.take(DESCRIPTION_KEY),
    ...texts.filter((text) => !isPoint(text)),
  ].find(Boolean);
  const isDescribed = syntax.kind === 'described-point' && description !== undefined;
  if (target?.kind === 'point') return isDescribed ? { ...target, description } : target;
  const number = texts.map((text) => readTarget(text, syntax)).find(Boolean);
  const isWords = isDescribed && /\p{L}/u.test(description) && !readTarget(description, syntax);
  return number ?? (isWords ? { kind: 'name', name: description } : undefined);
}

/**
 * Brackets the point in a drag of three bare numbers, such as `drag(3, 640, 400)` or `drag(640, 400, 3)`. Elements are
 * numbered from 1, so the smaller end is the element. Returns the larger end: if that is an element too, the call is ambiguous.
 */
export function bracketPoint(remaining: ArgumentList): number | undefined {
  const { positional } = remaining;
  if (positional.length !== 3 || !positional.every(isBareNumber)) return undefined;
  const [first, , last] = positional.map(({ text }) => parseFloat(text)) as [number, number, number];
  const at = first <= last ? 1 : 0;
  positional.splice(at, 2, joined(positional.slice(at, at + 2)));
  return Math.max(first, last);
}

/**
 * Groups the arguments of a path into one for each stop. Where elements and points may both be meant, bare numbers
 * are points if they pair up, and the largest is returned: if that is an element too, the call is ambiguous.
 */
export function groupStops(remaining: ArgumentList, syntax: TargetSyntax): number | undefined {
  const all = remaining.positional;
  const areNumbers = all.every(isBareNumber);
  const couldPair = syntax.alsoPoints && (!areNumbers || (all.length > 2 && all.length % 2 === 0));
  remaining.positional = [];
  for (let at = 0; at < all.length;) {
    const isPair = isBareNumber(all[at]) && isBareNumber(all[at + 1]) && !isShare(all[at + 2]);
    const width = isShare(all[at + 1]) ? 3 : isPair && (isPointing(syntax) || couldPair) ? 2 : 1;
    if (isPointing(syntax) && isBareNumber(all[at]) && !isPair)
      rejectArguments('lacks one number of a point');
    remaining.positional.push(joined(all.slice(at, (at += width))));
  }
  return couldPair && areNumbers ? Math.max(...all.map(({ text }) => parseFloat(text))) : undefined;
}

/** Takes the next target, if there is one. */
export function takeTarget(
  remaining: ArgumentList,
  position: TargetPosition,
  syntax: TargetSyntax,
): WrittenTarget | undefined {
  const texts = takeNamed(remaining, position);
  const onlyDescribes = isPointing(syntax) && !texts.some((text) => readTarget(text, syntax));
  if (texts.length === 0 || (onlyDescribes && isNumber(remaining.positional[1])))
    texts.push(...takePositional(remaining, position, syntax));
  if (texts.length === 0) return undefined;
  return (
    (isPointing(syntax)
      ? pointIn(texts, remaining, position, syntax)
      : elementIn(texts, remaining, syntax)) ?? rejectArguments(`needs ${syntax.noun} for its target`)
  );
}
