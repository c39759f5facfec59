import type { Page } from 'playwright';
import { z } from 'zod';
import { type Agent, createAgent } from '../../src/index.js';
import { INSTANT_MODEL } from './instant-model.js';
import { BUTTON, GOAL, HEADING, ordersPage } from './pages.js';
import { mustHold, type Row } from './row.js';

/** Makes the call, and says whether it did its work. */
type Call = (agent: Agent<Page>) => Promise<boolean>;

/** Each sample is an agent's call on a page just loaded. Its first call, which loads the library, is not timed. */
function callRow(name: string, what: string, call: Call): Row {
  return {
    name: `library:${name}`,
    what,
    size: { small: 100, unit: 'table row' },
    async prepare(rows, stage) {
      const page = await (await stage.browser()).newPage({ viewport: { width: 1280, height: 800 } });
      const address = stage.serve(ordersPage(rows, stage.seed));
      await page.goto(address);
      const agent = createAgent(page, { model: INSTANT_MODEL, baseUrl: stage.baseUrl });
      await call(agent);
      return async () => {
        await page.goto(address);
        return async () => mustHold(await call(agent), `${what} to do its work`);
      };
    },
  };
}

const acting =
  (cache: boolean): Call =>
  async (agent) => {
    const acted = await agent.act(GOAL, { cache });
    const clicked = acted.trace.some(({ target, result }) => target?.includes(BUTTON) && result === 'ok');
    return clicked && acted.cache === (cache ? 'hit' : 'off');
  };

export const LIBRARY_ROWS: Row[] = [
  callRow('observe', 'Library: observe()', async (agent) => {
    const { text } = await agent.observe();
    return text.includes(BUTTON);
  }),
  callRow('act', 'Library: act(), one click', acting(false)),
  callRow('cached', 'Library: the same act(), cached', acting(true)),
  callRow('extract', 'Library: extract()', async (agent) => {
    const { value } = await agent.extract('the heading', z.string());
    return value === HEADING;
  }),
  callRow('check', 'Library: check()', async (agent) => {
    const { holds } = await agent.check('The page lists orders.');
    return holds;
  }),
];
