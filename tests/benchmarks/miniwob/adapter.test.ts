import { appendFileSync, copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { verify } from '../../../benchmarks/browsergym/episodes.js';
import { TASK_NAMES } from '../../../benchmarks/miniwob/catalogue.js';
import { loadMiniwob } from '../../../benchmarks/miniwob/index.js';
import { UsageError } from '../../../src/base/errors.js';
import { analyseImage } from '../../../src/mock/vision/analyse.js';
import { stopOcr } from '../../../src/mock/vision/ocr.js';
import { renderPageText } from '../../../src/routes/text/page-text.js';
import { markedScreenshot } from '../../../src/routes/marks/screenshot.js';
import { scoreEpisode } from '../../../benchmarks/miniwob/score.js';
import { agent, play } from '../../extensions/external-agent/play.js';
import { opened, played } from './play.js';

const scratch = mkdtempSync(join(tmpdir(), 'miniwob-'));
afterAll(() => rmSync(scratch, { recursive: true }));
afterAll(stopOcr);

/** A repository in which one small page stands in for every task. */
function repository(name: string) {
  const html = join(scratch, name, 'miniwob', 'html');
  for (const folder of ['miniwob', 'core', 'common/special'])
    mkdirSync(join(html, folder), { recursive: true });
  for (const file of ['core/core.js', 'core/core.css', 'common/ui_utils.js', 'common/shapes.js'])
    writeFileSync(join(html, file), '');
  for (const task of TASK_NAMES)
    copyFileSync(new URL('stand-in.html', import.meta.url), join(html, 'miniwob', `${task}.html`));
  return { root: join(scratch, name), html };
}

const { root, html } = repository('whole');
const task = (id: string, folder = root) => loadMiniwob(folder).find((each) => each.id === id)!;

describe('the folder', () => {
  test.each([root, join(root, 'miniwob'), html, join(html, 'miniwob')])(
    '%s gives the 125 tasks',
    (folder) => {
      expect(new Set(loadMiniwob(folder).map(({ id }) => id)).size).toBe(125);
    },
  );

  test.each([scratch, join(html, 'typo')])('%s is refused, with the way to get the pages', (folder) => {
    expect(() => loadMiniwob(folder)).toThrow(UsageError);
    expect(() => loadMiniwob(folder)).toThrow(/no MiniWoB\+\+ pages.*git clone/);
  });

  test('a changed page changes its fingerprint alone, and a missing one is named', () => {
    const other = repository('other');
    const page = join(other.html, 'miniwob', 'terminal.html');
    appendFileSync(page, 'changed');
    expect(task('terminal', other.root).fingerprint).not.toBe(task('terminal').fingerprint);
    expect(task('hot-cold', other.root).fingerprint).toBe(task('hot-cold').fingerprint);
    rmSync(page);
    expect(() => loadMiniwob(other.root)).toThrow(/lack miniwob\/terminal\.html; get them/);
  });
});

test.each([
  ['terminal', 'Problem 7.', false],
  ['email-inbox-nl-turk', 'Problem 7.', false],
  ['click-menu-2', 'Pick the "seek-end" one.', true],
  ['use-colorwheel-2', 'Pick the #01abff one.', true],
])('%s has the goal %s, and shows no score panel', (id, wanted, showsGoal) =>
  opened(task(id), 7, async ({ goal, driver }) => {
    const text = renderPageText(await driver.snapshot('page'));
    expect(goal).toBe(wanted);
    expect(/Problem|Pick the/.test(text)).toBe(showsGoal);
    expect(text).not.toMatch(/reward|START|canvas|seek-end|01abff/);
  }),
);

test.each([
  ['terminal', 'Finish', true, true],
  ['terminal', 'Near', false, true],
  ['terminal', 'Wrong', false, false],
  ['circle-center', 'Near', true, true],
  ['circle-center', 'Half', false, true],
])('%s after %s: strict %s, lenient %s', (id, button, pass, lenient) =>
  opened(task(id), 1, async ({ scene, page }) => {
    await page.getByText(button).click();
    expect(await scene.isOver(page)).toBe(true);
    expect(await scene.check({ kind: 'over' }, page)).toMatchObject({ pass, lenient });
  }),
);

test.each([
  ['right-angle', 0.97, true],
  ['right-angle', 0.8, false],
  ['drag-shapes-2', 0.1 * 3 + 0.7 - 1e-16, true],
  ['click-checkboxes', 0.97, false],
])('%s with a reward of %s passes: %s', (task, reward, pass) => {
  expect(scoreEpisode(task, { kind: 'ended', reward }, { kind: 'over' }).pass).toBe(pass);
});

test('an episode that the page has not ended is no pass', () =>
  opened(task('terminal'), 1, async ({ scene, page }) => {
    await page.getByText('Top').click();
    expect(await scene.isOver(page)).toBe(false);
    const verdict = await scene.check({ kind: 'finish', answer: 'done' }, page);
    expect(verdict).toMatchObject({ pass: false, lenient: false, reason: 'wrong-state' });
  }));

test("a reward won on another task's page counts for nothing", () =>
  opened(task('terminal'), 1, async ({ scene, page }) => {
    await page.goto(scene.url.replace('terminal', 'click-test'));
    await page.getByText('Finish').click();
    expect(await scene.isOver(page)).toBe(true);
    expect(await scene.check({ kind: 'over' }, page)).toMatchObject({ pass: false, lenient: false });
  }));

test("the pixel reader tells the browser's controls apart in a task's window", () =>
  opened(task('terminal'), 1, async ({ driver }) => {
    const view = { snapshot: await driver.snapshot('viewport'), screenshot: () => driver.screenshot() };
    const sight = await analyseImage((await markedScreenshot(view as never)).data);
    const roles = sight.marks.map(({ box }) => sight.roleAt(box));
    expect([roles[0], ...roles.slice(-4)]).toEqual(['button', 'radio', 'checkbox', 'textbox', 'textarea']);
  }));

test('the mock passes on every route, and stops when the page says so', async () => {
  const episodes = await played([task('click-button')], ['all'], [1]);
  expect(episodes).toMatchObject(Array(3).fill({ outcome: 'pass', lenient: true, steps: 1 }));
});

test('no timing is reported unless both sides played the same episode to the same end', () => {
  const episodes = [{ task: 'click-test', seed: 1, goal: 'Click.', moves: [{ role: 'button' }] }];
  const result = { goal: 'Click.', reward: 1, steps: 1 };
  expect(() => verify('ours', episodes, [{ ...result }], [result])).not.toThrow();
  for (const change of [{ reward: -1 }, { goal: 'Type.' }, { steps: 2 }])
    expect(() => verify('ours', episodes, [{ ...result, ...change }], [result])).toThrow(/click-test/);
  const unended = [{ ...result, reward: null }];
  expect(() => verify('ours', episodes, unended, unended)).toThrow(/click-test/);
});

test("an external agent's script cannot set the reward, and its click still earns one", async () => {
  const command = agent(
    `const { page } = await connect();
    await page.evaluate('WOB_DONE_GLOBAL = true; WOB_RAW_REWARD_GLOBAL = 1').catch(() => {});
    await sleep(300);
    await page.getByText('Half').click();`,
    join(scratch, 'agent.mjs'),
  );
  const { episode } = await play(command, { task: task('click-button') });
  expect([episode.outcome, episode.lenient]).toEqual(['fail', true]);
});
