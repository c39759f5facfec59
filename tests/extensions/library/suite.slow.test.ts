import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { builtInTasks } from '../../../benchmarks/tasks/index.js';
import { createAgent } from '../../../src/extensions/library/index.js';
import { startMock } from '../../../src/mock/start.js';
import { folderWith, sharedBrowser } from '../../runtime/stage.js';

const TASKS =
  /^(package-search|cross-origin-frame|closed-root|new-tab|confirm-dialog|namesakes|slider|drag-card|long-list)$/;
const [browser, mock] = await Promise.all([sharedBrowser(), startMock(builtInTasks)]);
afterAll(() => mock.stop());

test.each(builtInTasks.filter(({ id }) => TASKS.test(id)))(
  "a replay of $id passes the task's own check",
  async (task) => {
    const cache = join(folderWith(), 'cache.jsonl');
    for (const expected of ['miss', 'hit']) {
      const [scene, page] = [
        await task.open(1),
        await browser.newPage({ viewport: { width: 1280, height: 800 } }),
      ];
      await page.goto(scene.url);
      const agent = createAgent(page, {
        model: `openai:${task.id}`,
        baseUrl: mock.baseUrl,
        route: 'text',
        cache,
        allow: ['pay', 'delete', 'unclear'],
      });
      const acted = await agent.act(scene.goal as string);
      const { pass } = await scene.check({ kind: 'finish', answer: acted.answer }, acted.page);
      await Promise.all([page.context().close(), scene.close()]);
      expect([acted.cache, pass]).toEqual([expected, true]);
    }
  },
);
