// Finds words in the text that a tab draws, for `click(words="Add VAT")` and `find("Row 184")`.
//
// Whether words are found, and how often, must tell a model nothing that it may not see. Masked text is not drawn, so it
// is never read. Secrets are redacted before the search: in "Code 48-21", where 48-21 is a secret, "${CODE}" is found,
// and neither "48" nor "48-21" is.
import type { CDPSession } from 'playwright';
import type { Point } from '../../base/geometry.js';
import type { Match } from '../../base/redaction.js';
import { escapeRegExp, SPACED_LETTER } from '../../base/text.js';
import type { Stretch } from '../in-page/input/drawn-text.js';
import { within } from '../timeouts.js';
import type { NodeDescription, Serialised, World, Worlds } from '../world.js';
import type { Binding } from './capture.js';
import { LIMITS } from './frame-types.js';

/** The lines of one frame, and the frame element that it is in. */
export interface FrameLines {
  world: World;
  owner?: Binding;
  lines: string[];
}

/** Where secrets stand in a line of the page. */
export type SecretFinder = (line: string) => Match[];

export interface TextMatch {
  /** The whole line that it is in. Never shown to a model. */
  line: string;
  /** Whether the line holds nothing else. */
  isWholeLine: boolean;
  /** Where it can be seen in the top viewport, if it can. */
  point?: Point;
  /** Scrolls to it, and says whether it is laid out at all. */
  reveal(): Promise<boolean>;
}

export async function readLines(
  worlds: Worlds,
  frameId: string,
  session: CDPSession,
  owner?: Binding,
): Promise<FrameLines[]> {
  const { world, described } = await worlds.use(frameId, session, async (world) => ({
    world,
    described: await world.describe('drawnText'),
  }));
  const [json, keys, frames] = described.map(({ value }) => value) as [string, Serialised[], Serialised[]];
  const children = frames.slice(0, LIMITS.frames).map(async ({ value }, index) => {
    const id = (value as NodeDescription).frameId;
    const element = { world, key: keys[index]!.value as number, owner };
    // A frame that has gone, or does not answer, shows no text.
    return id ? within(LIMITS.frameMs, readLines(worlds, id, world.session, element)).catch(() => []) : [];
  });
  return [{ world, owner, lines: JSON.parse(json) as string[] }, ...(await Promise.all(children)).flat()];
}

/** Models do not copy case, typography or full-width forms exactly. */
const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\p{Pd}/gu, '-');

const INSIDE_WORD = new RegExp(String.raw`(?<=${SPACED_LETTER})${SPACED_LETTER}|(?<=\d)\d`, 'uy');

function isBoundary(text: string, index: number): boolean {
  INSIDE_WORD.lastIndex = index;
  return !INSIDE_WORD.test(text);
}

const withoutSpaces = (text: string): string => text.replace(/\s/g, '');

/** Each place where a line holds the words, other than as a part of a longer word or number. */
export function stretchesOf(words: string, line: string, secrets: Match[] = []): Omit<Stretch, 'line'>[] {
  const wanted = withoutSpaces(fold(words));
  if (!wanted || (secrets.length === 0 && !withoutSpaces(fold(line)).includes(wanted))) return [];
  // One entry for each character of the line, so that a match can be traced back to the line as it is drawn.
  const parts = line.split('').map(fold);
  for (const { start, end } of secrets) parts.fill('', start, end);
  for (const { start, name } of secrets) parts[start] = fold(`\${${name}}`);
  const origins = [...parts.flatMap((part, index) => Array<number>(part.length).fill(index)), line.length];
  const searched = parts.join('');
  const countTo = (index: number): number => withoutSpaces(line.slice(0, origins[index])).length;
  return [...searched.matchAll(new RegExp([...wanted].map(escapeRegExp).join(' ?'), 'g'))]
    .filter(
      ({ index, 0: found }) => isBoundary(searched, index) && isBoundary(searched, index + found.length),
    )
    .map(({ index, 0: found }) => ({
      start: countTo(index),
      length: countTo(index + found.length) - countTo(index),
    }));
}

async function pointInTop(points: Point[], owner?: Binding): Promise<Point | undefined> {
  if (!owner || points.length === 0) return points[0];
  const through = await owner.world.call('aimThrough', owner.key, points);
  return typeof through === 'string' ? undefined : pointInTop(through, owner.owner);
}

/** The matches in one frame, in reading order. */
export async function matchesIn(
  { world, owner, lines }: FrameLines,
  words: string,
  findSecrets?: SecretFinder,
): Promise<TextMatch[]> {
  const stretches = lines.flatMap((text, line) =>
    stretchesOf(words, text, findSecrets?.(text)).map((stretch) => ({ ...stretch, line })),
  );
  if (stretches.length === 0) return [];
  const points = await world.call('pointsOnText', stretches);
  return Promise.all(
    stretches.map(async (stretch, index) => ({
      line: lines[stretch.line]!,
      isWholeLine: withoutSpaces(lines[stretch.line]!).length === stretch.length,
      point: await pointInTop(points[index]!, owner),
      reveal: () => world.call('revealText', stretch),
    })),
  );
}
