// The loop's settings and its dearest actions, each timed as one `act` of the library with scripted replies.
import { type AgentOptions, createAgent } from '../../src/index.js';
import { INSTANT_MODEL, type ScriptedAction } from './instant-model.js';
import { BOXES_PAGE, EDITOR_PAGE, LAST_ROW, ordersPage, virtualListPage } from './pages.js';
import { mustHold, type Row } from './row.js';

interface Play {
  html: string;
  /** The actions of each reply. A reply that finishes is added. */
  replies: ScriptedAction[][];
  /** An expression that is true on the page afterwards. */
  done: string;
}

const FINISH: ScriptedAction = { verb: 'finish', fields: { answer: '' } };

function loopRow(
  row: Omit<Row, 'prepare'>,
  options: AgentOptions,
  playOf: (size: number, seed: string) => Play,
): Row {
  return {
    ...row,
    name: `loop:${row.name}`,
    async prepare(size, stage) {
      const { html, replies, done } = playOf(size, stage.seed);
      const page = await (await stage.browser()).newPage({ viewport: { width: 1280, height: 800 } });
      const address = stage.serve(html);
      const baseUrl = stage.script([...replies, [FINISH]]);
      const agent = createAgent(page, { model: INSTANT_MODEL, baseUrl, maxSteps: 100, ...options });
      await page.goto(address);
      await agent.observe();
      return async () => {
        await page.goto(address);
        return async () => {
          const { trace } = await agent.act('Do as scripted.', { cache: false });
          const ran = trace.filter(({ result }) => result === 'ok').length;
          mustHold(ran >= replies.flat().length && (await page.evaluate(done)), `${row.what} to do its work`);
        };
      };
    },
  };
}

function ticking(count: number, batch: 'in one reply' | 'one by one'): Play {
  const clicks = Array.from({ length: count }, (_, at) => ({ verb: 'click', fields: { target: at + 1 } }));
  return {
    html: BOXES_PAGE,
    replies: batch === 'in one reply' ? [clicks] : clicks.map((click) => [click]),
    done: `document.querySelectorAll(':checked').length === ${count}`,
  };
}

const episodeRow = (name: string, what: string, options: AgentOptions): Row =>
  loopRow({ name, what, size: { small: 5, unit: 'step' }, slow: true }, options, (steps) =>
    ticking(steps, 'one by one'),
  );

const finding = (html: string): Play => ({
  html,
  replies: [[{ verb: 'find', fields: { text: LAST_ROW } }]],
  done: 'scrollY > 0',
});

export const LOOP_ROWS: Row[] = [
  loopRow(
    { name: 'batch', what: 'Several actions in one reply', size: { small: 5, unit: 'click' }, slow: true },
    { route: 'text', actions: 50 },
    (clicks) => ticking(clicks, 'in one reply'),
  ),
  episodeRow('steps', 'One action a reply', { route: 'text' }),
  episodeRow('tools', 'The same with --calls tools', { route: 'text', calls: 'tools' }),
  episodeRow('images', 'The same with text and images', { route: 'both' }),
  episodeRow('conversation', 'Text and images, --memory conversation', {
    route: 'both',
    memory: 'conversation',
  }),
  loopRow(
    { name: 'find', what: 'find, at the end of a page', size: { small: 100, unit: 'table row' } },
    { route: 'text' },
    (rows, seed) => finding(`${ordersPage(rows, seed)}<p>${LAST_ROW}</p>`),
  ),
  loopRow(
    { name: 'virtual', what: 'find, at the end of a virtual list', size: { small: 100, unit: 'row' } },
    { route: 'text' },
    (rows) => finding(virtualListPage(rows)),
  ),
  loopRow(
    { name: 'editor', what: 'type, into a rich editor', size: { small: 100, unit: 'line' } },
    { route: 'text' },
    (lines) => {
      const text = Array.from({ length: lines }, (_, at) => `This is line ${at + 1} of a long letter.`);
      return {
        html: EDITOR_PAGE,
        replies: [[{ verb: 'type', fields: { target: 1, text: text.join('\n') } }]],
        done: `document.body.innerText.match(/long letter/g).length === ${lines}`,
      };
    },
  ),
];
