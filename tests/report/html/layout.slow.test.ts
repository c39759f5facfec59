import { describe, expect, test } from 'vitest';
import { EIGHT, FIFTEEN, type Recipe, syntheticRun } from '../synthetic-run.js';
import {
  eventually,
  folderOf,
  isInSight,
  LONG_MODELS,
  open,
  openFolder,
  page,
  PHONE,
  region,
  textOf,
  useBrowser,
} from './report-page.js';

useBrowser();

/** A4 less its margins, in CSS pixels. */
const PAPER = { width: 688, height: 1016 };
/** Waits for the provider and the CPU add two columns to the time table. */
const edit: Recipe['edit'] = ({ ms }) => ({ ms: { ...ms, wait: 2000, queue: 1500 } });
const CROWDED: [string, Recipe][] = [
  ['eight routes', { routes: EIGHT, seeds: 3, edit }],
  ['eight routes, unfinished', { routes: EIGHT, seeds: 3, errors: 0.1, missing: 0.1, edit }],
  ['two long model names', { models: LONG_MODELS, seeds: 3, edit }],
];

/** The tables that are wider, or taller, than the room that they have. */
const cutTables = (size: 'Width' | 'Height') =>
  page
    .locator('.scroller:visible')
    .evaluateAll(
      (all, size) =>
        all
          .filter((each) => each[`scroll${size}`] > each[`client${size}`] + 1)
          .map((each) => each.ariaLabel ?? 'grid'),
      size,
    );

describe('on paper', () => {
  test.each([...CROWDED, ['fifteen routes', FIFTEEN] as const])(
    'nothing is cut or covered: %s',
    async (_, recipe) => {
      await open(recipe, '', PAPER);
      await page.emulateMedia({ media: 'print' });
      await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
      expect([...(await cutTables('Width')), ...(await cutTables('Height'))]).toEqual([]);
      const overlaps = await page.locator('.card > :visible').evaluateAll((parts) => {
        const bottomOf = (part: Element) =>
          Math.max(
            ...[part, ...part.querySelectorAll('svg, table')].map(
              (each) => each.getBoundingClientRect().bottom,
            ),
          );
        return parts.filter(
          (part, index) => index > 0 && part.getBoundingClientRect().top < bottomOf(parts[index - 1]!) - 1,
        ).length;
      });
      expect(overlaps).toBe(0);
    },
  );

  test('dark mode prints dark on white, on A4, with its bars and legends', async () => {
    await open({ routes: EIGHT });
    const colours = () =>
      page
        .locator('.lead, .cell, .swatch, .phases i')
        .evaluateAll((all) =>
          all.map((each) => getComputedStyle(each)).map((style) => [style.color, style.backgroundColor]),
        );
    const light = await colours();
    await page.getByRole('button', { name: 'Light / dark' }).click();
    expect(await colours()).not.toEqual(light);
    await page.emulateMedia({ media: 'print', colorScheme: 'dark' });
    expect(await colours()).toEqual(light);
    const adjust = await page
      .locator('.swatch')
      .first()
      .evaluate((each) => getComputedStyle(each).getPropertyValue('print-color-adjust'));
    expect(adjust).toBe('exact');
    const pdf = await page.pdf({ preferCSSPageSize: true });
    expect(pdf.toString('latin1')).toMatch(/MediaBox \[0 0 59[45][.\d]* 84[12]/);
  });
});

describe('on a phone', () => {
  test("a row's name stays in sight while its figures scroll", async () => {
    await open({ routes: EIGHT }, '', PHONE);
    for (const card of ['Routes', 'Tasks']) {
      const row = `[aria-label="${card}"] tbody tr`;
      await page
        .locator(`${row} td:last-child`)
        .first()
        .evaluate((cell) => cell.scrollIntoView({ block: 'center', inline: 'end' }));
      expect([await isInSight(`${row} th`), await isInSight(`${row} td:last-child`)]).toEqual([true, true]);
    }
  });

  test('the three usual routes fit the table of categories', async () => {
    await open({ seeds: 12 }, '', PHONE);
    expect(await cutTables('Width')).not.toContain('Passed by category');
  });

  test('every chart names two long models in full', async () => {
    await open({ models: LONG_MODELS, tasks: 28 }, '', PHONE);
    for (const chart of ['[aria-label="Success against cost"]', '.time-bars', '.chart + .legend'])
      for (const model of LONG_MODELS) expect(await textOf(chart)).toContain(model);
    await eventually(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  });

  test('a long task id leaves the results in sight', async () => {
    const run = syntheticRun({ tasks: 1 });
    run.info.tasks[0]!.id = 'drag_drop_between_lists_'.repeat(6);
    for (const episode of run.episodes) episode.task = run.info.tasks[0]!.id;
    await openFolder(folderOf(run), '', PHONE);
    await page
      .locator('.grid th')
      .last()
      .evaluate((name) => name.scrollIntoView({ block: 'center' }));
    for (const column of [2, 3]) expect(await isInSight(`.grid td:nth-child(${column}) .cell`)).toBe(true);
  });
});

describe('on a desktop', () => {
  test.each(CROWDED)('no table scrolls sideways: %s', async (_, recipe) => {
    await open(recipe);
    expect(await cutTables('Width')).toEqual([]);
  });

  test('an unknown cost has its reason', async () => {
    await open({ edit: () => ({ cost: null }) });
    expect(await region('Routes').innerText()).toContain('no price is known for openai:sample-model');
  });

  test("with two models, it opens with the volume's cost, and a pair's winner has its name", async () => {
    const chance: Recipe['chance'] = ({ route, model }) =>
      Number(route === 'vision' && model === LONG_MODELS[1]);
    await open({ models: LONG_MODELS, tasks: 30, chance, info: { volume: 10_000 } });
    expect(await textOf('.lead')).toBe(`Use vision (${LONG_MODELS[1]}): it is shown to be the best.`);
    expect(await textOf('.saving')).toMatch(/costs about \$\d+ for 10,000 episodes/);
    expect(await textOf('[aria-label="Route against route"] td:last-child')).toMatch(/^vision[^]*bf16$/);
  });

  test('an unfinished cell is coloured by the scores that it has', async () => {
    const edit: Recipe['edit'] = ({ seed, route }) => ({
      outcome: seed === 1 || route === 'hybrid' ? 'error' : route === 'text' ? 'fail' : 'pass',
    });
    await open({ tasks: 1, seeds: 3, edit });
    const tones = await page.locator('.cell').evaluateAll((all) => all.map((cell) => cell.classList[1]));
    expect(tones).toEqual(['is-fail', 'is-pass', 'is-error']);
  });

  test.each([[['text', 'vision']], [EIGHT]])('4 of 6 is coloured unlike 6 of 6: %j', async (routes) => {
    await open({
      tasks: 1,
      seeds: 6,
      routes,
      chance: ({ route, seed }) => Number(route !== 'text' || seed > 2),
    });
    const [split, whole] = await page
      .locator('.cell')
      .evaluateAll((all) => all.map((cell) => getComputedStyle(cell).backgroundImage));
    expect(split).toMatch(/linear-gradient.* 66\.6/);
    expect(whole).toBe('none');
  });
});
