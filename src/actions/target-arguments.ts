// Which of a call's arguments make up a target.
import { type Argument, type Given, isNumber, misfit, TEXT_KEY } from './parse/argument-list.js';
import { isPointing, type TargetSyntax } from './target-syntax.js';
import { readTarget, withAxes, type Written, writeTarget } from './targets.js';

/** Where a target stands among the arguments, which decides how a row of numbers is divided. */
export type Place = 'last' | 'before-text' | 'start' | 'end';

const TARGET_KEY =
  /^((element|target|mark)?(id|index|number)|element|target|mark|bid|ref|pane|(css)?selector|css|label|(start)?(point|box)|coord(inate)?s?|position|bbox|b?box2d|point2d)$/;
const KEYS: Record<Place, RegExp> = {
  last: TARGET_KEY,
  'before-text': new RegExp(`(?!label)${TARGET_KEY.source}`),
  start: /^(from|start|source)/,
  end: /^(to|end|target|destination|coordinate)/,
};
const DESCRIPTION_KEY = /^(description|what|elementinfo)$/;
/** What models put in a target's field when they mean none. */
const NO_TARGET = /^(window|page|body|html|)$/i;

const isShare = (arg?: Argument): boolean => /^[\d.]+ ?%$/.test(arg?.text.normalize('NFKC') ?? '');

/** How many of the next arguments make up the target. */
function widthOf(positional: Argument[], place: Place, naming: TargetSyntax): number {
  if (isShare(positional[1]) && isShare(positional[2])) return 3;
  const numbers = [...positional, undefined].findIndex((arg) => !isNumber(arg) || arg?.form === 'quoted');
  const endsInQuote = positional[numbers]?.form === 'quoted';
  if (place === 'before-text' && !endsInQuote) return isPointing(naming) && numbers > 1 ? 2 : 1;
  const isDescribed = isPointing(naming) && endsInQuote && numbers === 2;
  return Math.max(1, place === 'start' && !isDescribed ? Math.floor(numbers / 2) : numbers);
}

function takeNamed(given: Given, place: Place): string[] {
  const texts = given.take(KEYS[place]).filter((text) => !NO_TARGET.test(text));
  const xy = [...given.take('x'), ...given.take('y')];
  return xy.length === 0 ? texts : [...texts, xy.length === 2 ? withAxes(xy[0]!, xy[1]!) : ''];
}

function takePositional(given: Given, place: Place, naming: TargetSyntax): string[] {
  const parts = given.shift(widthOf(given.positional, place, naming));
  return parts.length > 0 ? [parts.join(' ')] : [];
}

function onlyOne(targets: Written[], naming: TargetSyntax): Written | undefined {
  if (new Set(targets.map((each) => writeTarget(each, naming))).size > 1)
    misfit('names more than one target');
  return targets[0];
}

function elementIn(texts: string[], given: Given, naming: TargetSyntax): Written | undefined {
  const inside = given.take('at').map((text) => ` ${text.replace(/[,\s]+/g, ' ')}`);
  const target = onlyOne(
    texts.flatMap((text) => readTarget(text + inside.join(''), naming) ?? []),
    naming,
  );
  if (target && inside.length > 0 && !('at' in target)) misfit('needs two percentages for the place inside');
  return target;
}

/** Whether the next argument says what is at a point, and is not the action's text or a second point. */
function descriptionFollows(given: Given, place: Place, naming: TargetSyntax): boolean {
  const [next, another] = given.positional;
  if (next?.form !== 'quoted') return false;
  if (place === 'start') return readTarget(next.text, naming)?.kind !== 'point';
  if (place !== 'before-text' || given.has(TEXT_KEY)) return true;
  // A route that asks for no description has not said which of two texts would be one.
  return another !== undefined && naming.kind === 'described-point';
}

/** A point with the words that go with it, which a route that has no use for them leaves out. */
function pointIn(texts: string[], given: Given, place: Place, naming: TargetSyntax): Written | undefined {
  const isPoint = (text: string): boolean => readTarget(text, naming)?.kind === 'point';
  const target = onlyOne(
    texts.filter(isPoint).flatMap((text) => readTarget(text, naming) ?? []),
    naming,
  );
  const description = [
    ...(target && descriptionFollows(given, place, naming) ? given.shift(1) : []),
    ...given.take(DESCRIPTION_KEY),
    ...texts.filter((text) => !isPoint(text)),
  ].find(Boolean);
  const isDescribed = naming.kind === 'described-point' && description !== undefined;
  if (target?.kind === 'point') return isDescribed ? { ...target, description } : target;
  const number = texts.map((text) => readTarget(text, naming)).find(Boolean);
  const isWords = isDescribed && /\p{L}/u.test(description) && !readTarget(description, naming);
  return number ?? (isWords ? { kind: 'name', name: description } : undefined);
}

/** Takes the next target, if there is one. */
export function takeTarget(given: Given, place: Place, naming: TargetSyntax): Written | undefined {
  const texts = takeNamed(given, place);
  const onlyDescribes = isPointing(naming) && !texts.some((text) => readTarget(text, naming));
  if (texts.length === 0 || (onlyDescribes && isNumber(given.positional[1])))
    texts.push(...takePositional(given, place, naming));
  if (texts.length === 0) return undefined;
  return (
    (isPointing(naming) ? pointIn(texts, given, place, naming) : elementIn(texts, given, naming)) ??
    misfit(`needs ${naming.noun} for its target`)
  );
}
