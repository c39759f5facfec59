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
  json?: boolean;
  /** Whether a point's first number is its y, unless the axes are named. */
  yFirst?: boolean;
}

export const isPointing = ({ kind }: TargetSyntax): boolean => kind === 'point' || kind === 'described-point';

const call: TargetSyntax['call'] = (verb, args = {}) => `${verb}(${Object.values(args).join(', ')})`;

function named(one: string, other: string): Pick<TargetSyntax, 'one' | 'other' | 'the' | 'call'> {
  return { one, other, call, the: (noun, which) => `${noun} ${which === 'other' ? other : one}` };
}

export const byNumber: TargetSyntax = {
  kind: 'number',
  noun: 'a number',
  ...named('N', 'M'),
  legend: 'N and M stand for the numbers of elements',
  reminder: "N is an element's number",
  caution: 'Numbers can change at every step, so use only those that you see now.',
};

export const byId: TargetSyntax = {
  kind: 'id',
  noun: 'an id',
  ...named('E', 'F'),
  legend: 'E and F stand for the ids of elements',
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
  legend: 'S and T stand for CSS selectors',
  reminder: 'S is a selector from the page',
  caution: 'Copy selectors exactly from the page that you see now, and never invent one.',
  json: true,
  call(action, args = {}) {
    const fields = Object.entries({ action, ...args });
    return `{${fields.map(([key, value]) => `"${key}": ${value.startsWith('"') ? value : `"${value}"`}`).join(', ')}}`;
  },
};

export const byPoint: TargetSyntax = {
  kind: 'point',
  noun: 'a point',
  one: 'X, Y',
  other: 'X2, Y2',
  legend: 'X, Y and X2, Y2 stand for points of the screenshot',
  reminder: 'X, Y is a point of the screenshot',
  caution: 'Aim at the middle of a thing, where it is in this screenshot.',
  the: (noun, which) => `the ${noun} at ${which === 'other' ? 'X2, Y2' : 'X, Y'}`,
  call,
};

export const byDescribedPoint: TargetSyntax = {
  ...byPoint,
  kind: 'described-point',
  one: 'X, Y, "what"',
  other: 'X2, Y2, "where"',
  legend: `${byPoint.legend}, and "what" and "where" for the words on the thing there, or its label`,
  reminder: `${byPoint.reminder} and "what" says what is there`,
};

/** The same syntax with its examples turned, for a model that writes y first. */
export function withYFirst(syntax: TargetSyntax): TargetSyntax {
  const turn = (text: string): string => text.replace(/X(2?), Y2?/g, 'Y$1, X$1');
  const { one, other, legend, reminder, the } = syntax;
  return {
    ...syntax,
    ...{ one: turn(one), other: turn(other), legend: turn(legend), reminder: turn(reminder) },
    the: (...given) => turn(the(...given)),
    yFirst: true,
  };
}
