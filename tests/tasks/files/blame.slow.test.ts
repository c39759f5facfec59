// What the model could not help is an error, and what it could is a failure.
import { expect, test } from 'vitest';
import { loadSuite } from '../../../src/tasks/files/load.js';
import { playWith } from '../../agent/scripted.js';
import { folderWith, site } from '../../runtime/stage.js';

const [CLICK, FINISH] = ['Action: click(1)', 'Action: finish("1")'];
const BUTTON = `<button onclick="fetch('/add', { method: 'POST' }).finally(() => location.reload())">Add</button>`;

async function taskAt(url, check, mask?) {
  const tasks = [{ id: 'add', url, goal: 'Add it.', check, mask }];
  return (await loadSuite(folderWith({ 'tasks.json': JSON.stringify({ tasks }) })))[0];
}

async function play(task, replies) {
  const { episode } = await playWith('text', '', replies, await task.open(1));
  return `${episode.outcome} ${episode.reason ?? ''}: ${episode.detail}`;
}

test.each([
  [{ text: 'Added' }],
  [{ js: 'document.body.innerText.includes("Added")' }],
  [{ text: 'Added', answer: 1 }],
])("an episode does not pass on an earlier one's work: %j", async (check) => {
  let state = '';
  const { url } = await site({
    '/': (_, response) => response.send(`${BUTTON}<p>${state}`),
    '/add': (_, response) => response.send((state = 'Added')),
  });
  const task = await taskAt(url, check);
  expect(await play(task, [CLICK, FINISH])).toMatch(/^pass/);
  expect(await play(task, [FINISH])).toMatch(/^error site: The check already holds.*reset/);
});

test('beside an answer, a part may hold from the start, and a script does not touch the first page', async () => {
  const { url } = await site({ '/': BUTTON, '/add': 'ok' });
  const task = await taskAt(url, { answer: 1, js: 'document.querySelector("button").remove() ?? true' });
  expect(await play(task, [FINISH])).toMatch(/^pass/);
});

test.each([
  ['status 503', (_, response) => response.sendStatus(503), /^error site: .*POST \/add got status 503/],
  ['a dropped connection', (request) => request.socket.destroy(), /^error site: .*POST \/add got net::/],
  ['status 422', (_, response) => response.sendStatus(422), /^fail wrong-state/],
])('a click that gets %s', async (_, add, outcome) => {
  const { url } = await site({ '/': BUTTON, '/add': add });
  expect(await play(await taskAt(url, { text: 'Added' }), [CLICK, FINISH])).toMatch(outcome);
});

test('a pass stands in spite of an outage, and a request that always fails excuses nothing', async () => {
  const down = (_, response) => response.sendStatus(500);
  const broken = await site({ '/': BUTTON, '/add': down });
  expect(await play(await taskAt(broken.url, { answer: 1 }), [CLICK, FINISH])).toMatch(/^pass/);
  const noisy = await site({
    '/': `${BUTTON}<script>fetch('/count')</script>`,
    '/add': 'ok',
    '/count': down,
  });
  expect(await play(await taskAt(noisy.url, { answer: 2 }), [CLICK, FINISH])).toMatch(/^fail wrong-answer/);
});

test('broken analytics, or a request that works when it is tried again, excuses nothing', async () => {
  let tries = 0;
  const { url } = await site({
    '/': `<button onclick="fetch('/analytics/event', { method: 'POST' }); fetch('/list')">Show</button>`,
    '/analytics/event': (_, response) => response.sendStatus(500),
    '/list': (_, response) => response.sendStatus(++tries <= 2 ? 503 : 200),
  });
  const task = await taskAt(url, { answer: 2 });
  expect(await play(task, [CLICK, FINISH])).toMatch(/^error site: .*GET \/list/);
  expect(await play(task, [CLICK, CLICK, FINISH])).toMatch(/^fail wrong-answer/);
});

test('a request that the page starts by itself while the model thinks, and that never works, excuses nothing', async () => {
  const { url } = await site({
    '/': '<button>Show</button>',
    '/news': (_, response) => response.sendStatus(500),
  });
  let calls = 0;
  const onCall = (tab) => ++calls === 2 && tab.evaluate(`fetch('/news').then(() => {})`);
  const task = await taskAt(url, { answer: 2 });
  const { episode } = await playWith('text', '', [CLICK, FINISH], await task.open(1), { onCall });
  expect([calls, episode.reason]).toEqual([2, 'wrong-answer']);
});

test('a missing element is a failure, and a check that cannot run on the last page is an error', async () => {
  const { url } = await site({ '/': '<a href="/next">Next</a>', '/next': '<p>Hi' });
  const outcome = async (js) => play(await taskAt(url, { js }), [CLICK, FINISH]);
  expect(await outcome('document.querySelector("#done").checked')).toMatch(/^fail wrong-state/);
  expect(await outcome('location.pathname == "/next" && documnet.title')).toMatch(
    /^error harness: check.js cannot run/,
  );
});

test.each([
  ['#balance', 'Expected a value from a masked part'],
  ['#count', 'Expected "48"'],
])('a failure quotes the expected answer only if no mask hides it: %s', async (selector, said) => {
  const { url } = await site({
    '/': '<p id=balance data-is=7391.5>$7,391.50</p><p id=count data-is=48>48 orders</p>',
  });
  const task = await taskAt(
    url,
    { answer: { js: `document.querySelector('${selector}').dataset.is` } },
    '#balance',
  );
  expect(await play(task, [FINISH])).toBe(`fail wrong-answer: ${said}; the answer was "1".`);
});
