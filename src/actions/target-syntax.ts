/** How a route's model names a target and writes a reply. Examples hold no real target: small models copy them. */
export interface TargetSyntax {
  kind: 'number' | 'id' | 'own-id' | 'selector' | 'point' | 'described-point';
  /** What a target is, in a sentence. */
  noun: string;
  /** The placeholders for a first and a second target in examples, such as N and M. */
  one: string;
  other: string;
  /** Tells the model what both placeholders stand for. */
  legend: string;
  /** Tells it what the first stands for, after a bad reply. */
  reminder: string;
  /** Warns it how long a target's name stays valid. */
  caution: string;
  /** Words for an example's target, such as "field N". */
  the: (noun: string, which?: 'one' | 'other') => string;
  /** An example of an action. The keys are those of its JSON form. */
  call: (verb: string, args?: Record<string, string>) => string;
  /** An example of an optional argument. */
  option: (key: string, value: string) => string;
  json?: boolean;
  /** Whether a point of the screenshot may stand where an element's number does. */
  alsoPoints?: boolean;
  /** Whether a point's first number is its y, unless the axes are named. */
  yFirst?: boolean;
}

export const isPointing = ({ kind }: TargetSyntax): boolean => kind === 'point' || kind === 'described-point';

const call: TargetSyntax['call'] = (verb, args = {}) => `${verb}(${Object.values(args).join(', ')})`;
const option: TargetSyntax['option'] = (key, value) => `${key}=${value}`;

/** The other ways to name a target, on a route that names elements. */
const otherForms = (one: string): string =>
  `or write words="visible text"; or ${one}, 40%, 60% for a place in ${one}, from its left and top`;

function named(one: string, other: string): Pick<TargetSyntax, 'one' | 'other' | 'the' | 'call' | 'option'> {
  return { one, other, call, option, the: (noun, which) => `${noun} ${which === 'other' ? other : one}` };
}

export const byNumber: TargetSyntax = {
  kind: 'number',
  noun: 'a number',
  ...named('N', 'M'),
  legend: `N and M stand for the numbers of elements (${otherForms('N')})`,
  reminder: "N is an element's number",
  caution: 'Numbers can change at every step, so use only those that you see now.',
};

/** The syntax of a route that shows a marked screenshot. `yFirst` is for a model that writes y before x. */
export const numberOrPointSyntax = (yFirst = false): TargetSyntax => ({
  ...byNumber,
  legend: `N and M stand for the numbers of elements (${otherForms('N')}; or ${yFirst ? 'Y, X' : 'X, Y'} in a screenshot)`,
  alsoPoints: true,
  yFirst,
});
export const byNumberOrPoint = numberOrPointSyntax();

export const byId: TargetSyntax = {
  kind: 'id',
  noun: 'an id',
  ...named('E', 'F'),
  legend: `E and F stand for the ids of elements (${otherForms('E')})`,
  reminder: "E is an element's id",
  caution: 'An element keeps its id from step to step, but use only ids that you see now.',
};

/** The ids of a user's route may be any word, and need not last. */
export const byOwnId: TargetSyntax = {
  ...byId,
  kind: 'own-id',
  caution: 'Use only ids that you see now.',
};

export const bySelector: TargetSyntax = {
  kind: 'selector',
  noun: 'a selector',
  ...named('S', 'T'),
  legend:
    'S and T stand for CSS selectors (or write "words=visible text"; or "S 40%, 60%" for a place in S, from its left and top)',
  reminder: 'S is a selector from the page',
  caution: 'Copy selectors exactly from the page that you see now, and never invent one.',
  json: true,
  option: (key, value) => `"${key}": ${value}`,
  call(action, args = {}) {
    const fields = Object.entries({ action, ...args });
    return `{${fields.map(([key, value]) => `"${key}": ${/^(["[]|D[XY]$)/.test(value) ? value : `"${value}"`}`).join(', ')}}`;
  },
};

/** The syntax of a route whose targets are points. `yFirst` is for a model that was trained to write y before x. */
export function pointSyntax(kind: TargetSyntax['kind'], yFirst = false): TargetSyntax {
  const [one, other] = yFirst ? ['Y, X', 'Y2, X2'] : ['X, Y', 'X2, Y2'];
  const plain: TargetSyntax = {
    kind,
    noun: 'a point',
    one,
    other,
    legend: `${one} and ${other} stand for points of the screenshot`,
    reminder: `${one} is a point of the screenshot`,
    caution: 'Aim at the middle of a thing, where it is in this screenshot.',
    the: (noun, which) => `the ${noun} at ${which === 'other' ? other : one}`,
    call,
    option,
    yFirst,
  };
  if (kind === 'point') return plain;
  return {
    ...plain,
    one: `${one}, "what"`,
    other: `${other}, "where"`,
    legend: `${plain.legend}, and "what" and "where" for the words on the thing there, or its label (or write words="visible text" alone)`,
    reminder: `${plain.reminder} and "what" says what is there`,
  };
}

export const byPoint = pointSyntax('point');
export const byDescribedPoint = pointSyntax('described-point');
