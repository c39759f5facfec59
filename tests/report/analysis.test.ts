import { describe, expect, test } from 'vitest';
import { analyse } from '../../src/report/analysis/analysis.js';
import { type Recipe, syntheticRun } from './synthetic-run.js';

const analysed = (recipe: Recipe) => analyse(syntheticRun(recipe));
const always = () => 1;

describe('figures', () => {
  test('errors and missing episodes are counted apart, and in no rate', () => {
    const run = syntheticRun({
      routes: ['text'],
      tasks: 10,
      chance: (_, index) => Number(index !== 5),
      edit: (_, index) => (index < 3 ? { outcome: 'error', reason: 'provider' } : undefined),
    });
    run.episodes.pop();
    const { columns, complete, warnings } = analyse(run);
    expect(columns[0].counts).toEqual({
      planned: 10,
      scored: 6,
      passed: 5,
      failed: 1,
      errors: 3,
      missing: 1,
    });
    expect(columns[0].success!.value).toBeCloseTo(5 / 6);
    expect(complete).toBe(false);
    expect(warnings).toEqual([
      expect.stringMatching(/^The run is unfinished, with no score for 4 episodes/),
      expect.stringMatching(/^3 episodes.*provider/),
    ]);
  });

  test('repeating the same results does not narrow an interval', () => {
    const success = (seeds, repeats) =>
      analysed({ seeds, repeats, chance: (_, index) => index % 2 }).columns[0].success;
    expect(success(5, 4)).toEqual(success(1, 1));
  });

  test('weights set success, tokens and cost', () => {
    const run = syntheticRun({
      routes: ['text'],
      tasks: 2,
      chance: (_, index) => index,
      edit: ({ tokens }, index) => ({
        tokens: { ...tokens, input: index ? 200 : 1000, output: 0 },
        cost: { amount: index ? 2 : 10, currency: 'USD' },
      }),
    });
    run.info.tasks[1].weight = 3;
    const [{ success, tokens, cost }] = analyse(run).columns;
    expect([success!.value, tokens.perEpisode, tokens.perSuccess]).toEqual([0.75, 400, 400 / 0.75]);
    expect([cost.perEpisode, cost.perSuccess, cost.forVolume].map((c) => c![0].amount)).toEqual([
      4,
      16 / 3,
      4000,
    ]);
  });

  test('one unknown cost makes the cost unknown, and currencies stay apart', () => {
    const costOf = (second) =>
      analysed({ tasks: 2, edit: (_, i) => ({ cost: i ? second : { amount: 2, currency: 'USD' } }) })
        .columns[0].cost;
    expect(costOf(null).perEpisode).toBeNull();
    expect(costOf({ amount: 6, currency: 'CNY' }).perEpisode).toEqual([
      { amount: 3, currency: 'CNY' },
      { amount: 1, currency: 'USD' },
    ]);
  });

  test('what was spent includes errors', () => {
    const run = syntheticRun({ tasks: 1, edit: () => ({ cost: { amount: 1, currency: 'USD' } }) });
    run.episodes[0].outcome = 'error';
    expect(analyse(run).spent.cost).toEqual([{ amount: 3, currency: 'USD' }]);
  });

  test('pass^k is the chance that k plays all pass', () => {
    const { passK } = analysed({ repeats: 4, chance: ({ repeat }) => Number(repeat < 4) }).columns[0];
    expect(passK.map(({ value }) => value)).toEqual([0.75, 0.5, 0.25, 0]);
  });

  // numpy.percentile([10, 20, 35, 50, 400, 90, 15], [50, 95])
  test("latency leaves out waits, and a mock's reading", () => {
    const times = [10, 20, 35, 50, 400, 90, 15];
    const edit = (_, index) => ({
      ms: { observe: times[index], model: 1000, act: 0, settle: 0, wait: 5000 },
    });
    const [real, mock] = (['real', 'mock'] as const).map(
      (kind) => analysed({ kind, tasks: 7, edit }).columns[0],
    );
    expect(real.latency.total).toMatchObject({ p50: 1035, p95: expect.closeTo(1307) });
    expect(mock.latency).toMatchObject({ model: null, total: { p50: 35, p95: expect.closeTo(307) } });
  });

  test.each([{ missing: 1 }, { errors: 1 }, { tasks: 1 }, { chance: () => 0 }, { errors: 0.5, repeats: 3 }])(
    'the analysis of %o survives JSON, and recommends nothing',
    (recipe) => {
      const analysis = analysed(recipe);
      expect(JSON.parse(JSON.stringify(analysis))).toEqual(analysis);
      expect(analysis.verdict.choice).toBeNull();
    },
  );
});

describe('the verdict', () => {
  test('a mock run recommends nothing, however clear', () => {
    const { verdict, meaning } = analysed({ kind: 'mock', tasks: 300 });
    expect(verdict).toMatchObject({ kind: 'none', choice: null });
    expect(meaning).toMatch(/^Mock run/);
  });

  test('a route that beats all others is the best, whatever it costs', () => {
    const { verdict } = analysed({ chance: ({ route }, index) => Number(route === 'vision' || index % 2) });
    expect(verdict).toMatchObject({ kind: 'best', choice: 'vision' });
  });

  test('a tie is not proof: it takes just as many more tasks as it says', () => {
    const { verdict } = analysed({ chance: always });
    // 0.95 ** 72 is the first power under 2.5%.
    expect(verdict).toMatchObject({ kind: 'cannot-tell', moreTasks: 72 - 32 });
    expect(analysed({ chance: always, tasks: 71 }).verdict.kind).toBe('cannot-tell');
    expect(analysed({ chance: always, tasks: 72 }).verdict).toMatchObject({
      kind: 'within-margin',
      choice: 'text',
    });
  });

  test('unknown costs rank one model by tokens, and two models not at all', () => {
    const recipe = { chance: always, tasks: 200, edit: () => ({ cost: null }) };
    expect(analysed(recipe).verdict.reasons.join()).toMatch(/text passes 100% at [\d,]+ tokens/);
    const { verdict } = analysed({ ...recipe, models: ['a', 'b'] });
    expect(verdict.headline).not.toContain('cheapest');
    expect(verdict.reasons.join()).toContain('price played no part');
  });

  test('a route cannot win by ending in errors on the hard tasks', () => {
    const { verdict, pairs } = analysed({
      tasks: 200,
      routes: ['text', 'vision'],
      chance: always,
      edit: ({ route }, index) => (route === 'text' && index < 40 ? { outcome: 'error' } : undefined),
    });
    expect(pairs[0]).toMatchObject({ tasks: 160, unpaired: 40, winner: null });
    expect(verdict.choice).toBeNull();
  });

  test('no route is recommended when all pass next to nothing', () => {
    const chance = ({ route }, index) => Number(route === 'hybrid' && index === 0);
    const { verdict } = analysed({ tasks: 37, chance, info: { margin: 0.15 } });
    expect(verdict).toMatchObject({ choice: null, headline: expect.stringContaining('none to recommend') });
  });

  test('a cheap route that passes next to nothing is passed over, however wide the margin', () => {
    const chance = ({ route }, index) => Number(index < (route === 'text' ? 2 : 20));
    expect(analysed({ tasks: 100, chance, info: { margin: 0.4 } }).verdict.choice).toBe('hybrid');
  });
});

describe('the task mix', () => {
  const { mix, ceilings, hybrids } = analysed({ kind: 'mock', tasks: 7 });

  test('text and vision cross where their lines do', () => {
    // Text passes 1 − s of a mix with a share s of visual tasks, and vision 0.8 + 0.2 s.
    expect(mix.flips).toEqual([{ below: 'text', above: 'vision', share: expect.closeTo(1 / 6) }]);
    expect(mix.visualShare).toBeCloseTo(2 / 7);
  });

  test('the ceiling takes the better route for each task', () => {
    expect(ceilings).toMatchObject([{ routes: ['text', 'vision'], success: 1, hybrid: 1 }]);
  });

  test("hybrid's tokens are set against vision's only where both passed", () => {
    const edit = ({ route, tokens }, index) => ({
      tokens: { ...tokens, observation: route === 'vision' ? 400 : index === 6 ? 9999 : 100 },
    });
    expect(hybrids[0].againstVision!.tasks).toBe(6);
    expect(analysed({ kind: 'mock', tasks: 7, edit }).hybrids[0].againstVision!.ratio).toBe(0.25);
  });

  test('escalations are useful, wasted or missed', () => {
    const changes = [{ escalations: [{ step: 1, cause: 'repeat' }] }, { escalations: [], outcome: 'fail' }];
    const edit = ({ route }, index) => (route === 'hybrid' ? changes[index] : undefined);
    expect(analysed({ kind: 'mock', tasks: 7, edit } as Recipe).hybrids[0]).toMatchObject({
      wasted: [{ task: 'dom-1' }],
      missed: [{ task: 'canvas-2' }],
      useful: [{ task: 'icons-3' }],
      causes: { repeat: 1, look: 1 },
    });
  });
});

describe('warnings', () => {
  test.each([
    ['openai:gpt-4o', 'gpt-4o-2024-08-06', false],
    ['openai:qwen2.5vl:7b', 'qwen2.5vl:7b', false],
    ['openai:llava', 'llava:latest', false],
    ['openai:Qwen/Qwen2.5-VL', 'qwen2.5-vl', false],
    ['openai:gpt-4o', 'gpt-4o-mini', true],
    ['zhipu:glm-4v-plus', 'glm-4v-flash', true],
  ])('%s answered by %s: another model is %s', (model, answered, other) => {
    const { warnings } = analysed({ tasks: 1, models: [model], edit: () => ({ answeredBy: [answered] }) });
    expect(warnings).toEqual(other ? [expect.stringContaining(answered)] : []);
  });

  test('a second model and a cut prompt are said', () => {
    const run = syntheticRun({
      tasks: 1,
      edit: ({ route }) => ({ promptCut: route === 'text', answeredBy: ['small'] }),
    });
    run.info.settings.textModel = 'openai:small';
    expect(analyse(run).warnings).toEqual([
      expect.stringMatching(/^Two models.*openai:small/),
      expect.stringMatching(/cut the prompt in 1 episode \(text/),
    ]);
  });
});
