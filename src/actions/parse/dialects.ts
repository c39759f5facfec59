// A model that was trained on another agent's tools keeps writing them. Each rule rewrites one such form as ours.
import { type Argument, isNumber, plainName } from './argument-list.js';
import { isPointing, type TargetSyntax } from '../target-syntax.js';
import { withAxes } from '../targets.js';

/** A call under its action's own name. */
export interface NamedCall {
  name: string;
  args: Argument[];
  asFields?: boolean;
}
type Rule = (call: NamedCall, syntax: TargetSyntax) => NamedCall;

const hasKey = ({ key = '' }: Argument, pattern: RegExp): boolean => pattern.test(plainName(key));
const textOf = (args: Argument[], key: RegExp): string | undefined =>
  args.find((arg) => hasKey(arg, key))?.text;
const without = (args: Argument[], key: RegExp): Argument[] => args.filter((arg) => !hasKey(arg, key));
const isBareNumber = (arg?: Argument): boolean =>
  isNumber(arg) && arg?.key === undefined && arg?.form !== 'quoted';

/** `terminate(status="failure")` */
const endingByStatus: Rule = (call) => {
  const status = call.name === 'finish' ? textOf(call.args, /^status$/) : undefined;
  if (!/^(success|failure)$/.test(status ?? '')) return call;
  return { ...call, name: status === 'success' ? 'finish' : 'fail', args: without(call.args, /^status$/) };
};

/** `scroll_direction="down"`, or `scroll_x=0, scroll_y=600`. The sign of a lone amount differs from tool to tool. */
const scrollByOffset: Rule = (call) => {
  if (call.name !== 'scroll') return call;
  const args = call.args.flatMap((arg) => {
    if (hasKey(arg, /^scrolldirection$/)) return { ...arg, key: 'direction' };
    if (!hasKey(arg, /^(scroll|delta)[xy]$/) || !isNumber(arg)) return arg;
    const [back, on] = hasKey(arg, /x$/) ? ['left', 'right'] : ['up', 'down'];
    const offset = Number(arg.text);
    return offset ? { ...arg, key: 'direction', text: offset < 0 ? back : on } : [];
  });
  return { ...call, args };
};

/** `scroll(down, 500)`: where no element has a number, a lone one is a distance. */
const scrollByDistance: Rule = (call, syntax) => {
  const isDistance =
    call.name === 'scroll' && isPointing(syntax) && call.args.filter(isBareNumber).length === 1;
  return isDistance ? { ...call, args: call.args.filter((arg) => !isBareNumber(arg)) } : call;
};

/** `drag(x1=1, y1=2, x2=3, y2=4)` */
const dragByAxes: Rule = (call) => {
  const keys = [
    /^(start|from)?x1?$/,
    /^(start|from)?y1?$/,
    /^(x2|(end|to|destination)x)$/,
    /^(y2|(end|to|destination)y)$/,
  ];
  const [x, y, x2, y2] = keys.map((key) => textOf(call.args, key));
  if (call.name !== 'drag' || !x || !y || !x2 || !y2) return call;
  const ends: Argument[] = [
    { key: 'from', text: withAxes(x, y), form: 'bare' },
    { key: 'to', text: withAxes(x2, y2), form: 'bare' },
  ];
  return { ...call, args: [...ends, ...keys.reduce(without, call.args)] };
};

/** `click("Save", 640, 400)` */
const wordsBeforePoint: Rule = (call, syntax) => {
  const [words, x, y, ...rest] = call.args;
  const isWords = words?.form === 'quoted' && words.key === undefined && /\p{L}/u.test(words.text);
  const isReversed = isPointing(syntax) && isWords && isBareNumber(x) && isBareNumber(y);
  return isReversed ? { ...call, args: [x!, y!, words, ...rest] } : call;
};

/** `ACTION: finish | TARGET: 42 | COORD: 5,6`: models fill in every field, even for an action that has no target. */
const fieldsWithoutTarget: Rule = (call) => {
  if (!call.asFields || !/^(finish|fail|press|goto|wait|back)$/.test(call.name)) return call;
  const others = without(call.args, /^(point|description|)$/);
  const target = textOf(call.args, /^(description|)$/);
  const isValue = !/^(wait|back)$/.test(call.name) && without(others, /^(reason|thought)$/).length === 0;
  return { ...call, args: isValue && target ? [{ text: target, form: 'quoted' }, ...others] : others };
};

const RULES = [
  endingByStatus,
  scrollByOffset,
  scrollByDistance,
  dragByAxes,
  wordsBeforePoint,
  fieldsWithoutTarget,
];

export const normaliseDialect: Rule = (call, syntax) =>
  RULES.reduce((each, rule) => rule(each, syntax), call);
