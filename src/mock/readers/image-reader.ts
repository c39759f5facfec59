// Answers a solution's questions about a screenshot, from its pixels alone, and caches the answers.
import { createHash } from 'node:crypto';
import { centre } from '../../base/geometry.js';
import type { ElementQuery, ValueQuery } from '../solution.js';
import { analyseImage, type ImageAnalysis } from '../vision/analyse.js';
import { type Candidate, controlAround, findTargets, type Targeting } from './image-elements.js';
import { pointOnSlider, readList, readValue } from './image-values.js';
import type { Purpose, Reader, VisibleValue } from './reader.js';

const MOST_CACHED = 20_000;

async function readVisibleValue(
  image: ImageAnalysis,
  targeting: Targeting,
  query: ValueQuery,
): Promise<VisibleValue | undefined> {
  const controls = (): Candidate[] => targeting.controls(image, 'field');
  const value = await readValue(image, query, (box) => controlAround(controls(), box)?.box);
  if (!value?.cutBy) return value && { text: value.text };
  return { text: value.text, cutBy: value.cutBy, target: targeting.point(image, centre(value.box)) };
}

/** Routes and repeats ask the same questions of the very same image, and an answer depends on nothing else. */
const answers = new Map<string, Promise<unknown>>();

/** The image is decoded only once a question needs it. */
export function imageReader(data: Buffer, targeting: Targeting): Reader {
  let analysis: Promise<ImageAnalysis> | undefined;
  let digest: string | undefined;
  function cached<T>(question: unknown[], work: (image: ImageAnalysis) => Promise<T>): Promise<T> {
    digest ??= createHash('sha1').update(data).digest('base64');
    const key = JSON.stringify([digest, targeting.hasMarks, ...question]);
    const answer = answers.get(key) ?? (analysis ??= analyseImage(data, targeting.hasMarks)).then(work);
    if (answers.size >= MOST_CACHED) answers.clear();
    answers.set(key, answer);
    return answer as Promise<T>;
  }
  const targetsOf = (element: ElementQuery, purpose: Purpose, isQuick = false): Promise<string[]> =>
    cached(['locate', element, purpose, isQuick], (image) =>
      findTargets(image, targeting, element, purpose, isQuick),
    );
  const areTwins = ({ icon, colour, nth }: ElementQuery, targets: string[]): boolean =>
    targets.length > 1 && (icon ?? colour) !== undefined && nth === undefined;

  return {
    async locate(element, purpose, isAhead) {
      // Only reading the whole image proves that words are absent, and that is the slowest thing that the mock does.
      if (isAhead && (await targetsOf(element, purpose, true)).length === 0) return [];
      const targets = await targetsOf(element, purpose);
      return purpose !== 'every' && areTwins(element, targets) ? [] : targets;
    },
    async twins(element) {
      const targets = await targetsOf(element, 'any');
      return areTwins(element, targets) ? targets : [];
    },
    read: (query) => cached(['read', query], (image) => readVisibleValue(image, targeting, query)),
    list: (query) => cached(['list', query], (image) => readList(image, query)),
    sees: (words) => cached(['sees', words], async (image) => (await image.find(words)).length > 0),
    slide: (slider, value) =>
      cached(['slide', slider, value], async (image) => {
        const point = await pointOnSlider(image, slider, value);
        const target = point && targeting.point(image, point);
        return target === undefined ? undefined : { verb: 'click', targets: [target] };
      }),
  };
}
