import { expect, test } from 'vitest';
import { Secrets } from '../../src/runtime/privacy/secrets.js';
import { open } from '../browser/actions/stage.js';

const PAGE = `<script>got = []; const ask = () => got.push(prompt('New name?', 'Untitled'))</script>
  <ul><li><span>Plans</span> <button onclick="ask()">Rename</button></li></ul> <button onclick="this.remove(); ask()">Once</button>`;
const answer = (driver, text) => driver.perform({ verb: 'answer_prompt', text });

test('a prompt is answered after the model has seen it, or before, and each answer serves once', async () => {
  const { driver, page, click } = await open(PAGE, { secrets: new Secrets({ NAME: 'maple-4821' }) });
  await click('Rename');
  expect(driver.takeNotices()).toEqual([
    expect.stringMatching(/"New name\?", offering "Untitled".*answer_prompt/),
  ]);
  await driver.snapshot('viewport');
  await answer(driver, '${NAME}');
  expect(driver.takeNotices()).toEqual([expect.stringContaining('was given your answer')]);
  await answer(driver, 'Notes');
  expect(driver.takeNotices()).toEqual([expect.stringContaining('kept for the next')]);
  await click('Rename');
  await click('Rename');
  expect(await page.evaluate('got')).toEqual([null, 'maple-4821', 'Notes', null]);
});

test.each([
  ['Once', ''],
  ['Rename', "document.querySelector('span').textContent = 'Taxes'"],
])('the click on %s is not repeated once its target has gone or is in another row', async (name, change) => {
  const { driver, page, click } = await open(PAGE);
  await click(name);
  await page.evaluate(change);
  await answer(driver, 'Notes');
  expect(await page.evaluate('got')).toEqual([null]);
  expect(driver.takeNotices().at(-1)).toContain('now do what opens it');
});

test('an answer is not given to another site', async () => {
  const { driver, page, click } = await open({ '/': '<a href="OTHER/ask">Leave</a>', '/ask': PAGE });
  await answer(driver, 'Notes');
  await click('Leave');
  await click('Rename');
  expect(await page.evaluate('got')).toEqual([null]);
});
