import { Command } from 'commander';
import { once } from 'node:events';
import { chooseTasks, type SuiteOptions } from '../runner/suites.js';
import { plain } from '../base/plain-text.js';
import { interruption } from './interrupt.js';
import { countUpTo } from './flags/page.js';
import { addSuiteFlags } from './flags/suite.js';

export const serveCommand: Command = addSuiteFlags(new Command('serve'))
  .description('Serve the test pages for a person to try')
  .option('--seed <n>', 'which variant of each task', countUpTo(1000), 1)
  .action(async (flags: SuiteOptions & { seed: number }) => {
    const tasks = await chooseTasks(flags);
    const scenes = await Promise.all(
      tasks.map(async (task) => ({ id: task.id, scene: await task.open(flags.seed) })),
    );
    for (const { id, scene } of scenes)
      console.log(
        plain(
          `${id}  ${scene.url}\n  ${typeof scene.goal === 'string' ? scene.goal : 'The goal is on the page.'}`,
        ),
      );
    console.error('Serving until Ctrl-C.');
    await once(interruption(), 'abort');
    await Promise.all(scenes.map(({ scene }) => scene.close()));
  });
