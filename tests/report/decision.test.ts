import { describe, expect, test } from 'vitest';
import { analyse } from '../../src/report/analysis/analysis.js';
import { roughMoney } from '../../src/report/format.js';
import { renderMarkdown } from '../../src/report/formats/markdown.js';
import { renderTerminal } from '../../src/report/formats/terminal.js';
import { categoriesByGap, tasksByGap } from '../../src/report/tables/layout.js';
import { type Recipe, syntheticRun } from './synthetic-run.js';

const priced =
  (prices: Record<string, number>): Recipe['edit'] =>
  ({ route }) => ({ cost: { amount: prices[route]!, currency: 'USD' } });
const analysed = (recipe: Recipe) =>
  analyse(
    syntheticRun({
      tasks: 60,
      chance: () => 1,
      edit: priced({ text: 0.01, vision: 0.05, hybrid: 0.02 }),
      ...recipe,
      info: { volume: 10_000, margin: 0.1, ...recipe.info },
    }),
  );
const sentenceOf = (recipe: Recipe) => analysed(recipe).verdict.atVolume;

describe('the sentence after the headline', () => {
  test('gives the saving against the next best route, not against the dearest', () => {
    expect(sentenceOf({})).toBe(
      'It passes 100% and costs about $100 for 10,000 episodes, which saves about $100 against the "hybrid" route, the most successful of the others (100% passed).',
    );
  });

  test('says so when the choice costs more', () => {
    expect(
      sentenceOf({
        routes: ['text', 'vision'],
        chance: ({ route }, index) => Number(route === 'vision' || index < 30),
      }),
    ).toBe(
      'It passes 100% and costs about $500 for 10,000 episodes, which is about $400 more than the "text" route (50% passed).',
    );
  });

  test('claims no saving that one dear episode accounts for', () => {
    const edit: Recipe['edit'] = ({ route }, index) => ({
      cost: { amount: route === 'vision' && index === 0 ? 5 : 0.01, currency: 'USD' },
    });
    expect(sentenceOf({ routes: ['text', 'vision'], edit })).toContain(
      'with no saving shown against the "vision" route',
    );
  });

  test('gives only the range of costs when there is no choice', () => {
    expect(sentenceOf({ tasks: 5 })).toBe(
      '10,000 episodes would cost from about $100 on text to $500 on vision.',
    );
  });

  test("counts one model's tokens where it has no price, and never compares two models' tokens", () => {
    const edit = () => ({ cost: null });
    expect(sentenceOf({ edit })).toMatch(
      /uses about [\d.]+ million tokens.*no price is known for openai:sample-model\.$/,
    );
    expect(sentenceOf({ edit, models: ['a', 'b'] })).toBe(
      'No saving can be worked out, because no price is known for a or b.',
    );
  });

  test.each<Recipe>([{ kind: 'mock' }, { missing: 0.02 }, { errors: 0.05 }])(
    'has no figure for %o',
    (recipe) => {
      expect(sentenceOf(recipe)).toMatch(/^\D*no (cost or )?saving to show\D*$/);
    },
  );

  test('follows the headline in the terminal and in Markdown, once if both verdicts agree', () => {
    const analysis = analysed({ seeds: 2, info: { source: { suite: 'tasks.yaml' } } });
    const { headline, atVolume } = analysis.verdict;
    expect(analysis.verdictOnTheseTasks?.headline).toBe(headline);
    for (const output of [renderTerminal(analysis), renderMarkdown(analysis)]) {
      const text = output.replace(/[*\\]/g, '').replace(/\s+/g, ' ');
      expect(text).toContain(`${headline} ${atVolume}`);
      expect(text.split(headline)).toHaveLength(2);
    }
  });

  test('rounds a forecast to three digits', () => {
    const amounts = [0.0433, 4.8, 121.11, 12_149].map((amount) => roughMoney({ amount, currency: 'USD' }));
    expect(amounts).toEqual(['$0.0433', '$4.80', '$121', '$12,100']);
  });
});

test('the categories and tasks where routes differ most come first, whatever two models do', () => {
  const losses: Record<string, number> = { 'icons-3': 1, 'frames-4': 2 };
  const analysis = analysed({
    tasks: 4,
    seeds: 2,
    models: ['a', 'b'],
    chance: ({ task, route, model, seed }) =>
      Number(task === 'canvas-2' ? model === 'a' : route !== 'text' || seed > (losses[task] ?? 0)),
  });
  expect(categoriesByGap(analysis).map(({ category }) => category)).toEqual([
    'frames',
    'icons',
    'dom',
    'canvas',
  ]);
  expect(tasksByGap(analysis).map(({ id }) => id)).toEqual(['frames-4', 'icons-3', 'dom-1', 'canvas-2']);
});
