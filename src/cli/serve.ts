import { Command } from 'commander';
import { once } from 'node:events';
import { interruption } from './interrupt.js';
import { countUpTo, globs } from './page-flags.js';

export const serveCommand: Command = new Command('serve')
  .description('Serve the test pages for a person to try')
  .option('--task <globs>', 'only tasks whose id or category matches', globs)
  .option('--seed <n>', 'which variant of each task', countUpTo(1000), 1)
  .action(async ({ task = ['*'], seed }: { task?: string[]; seed: number }) => {
    const [{ builtInTasks }, { selectTasks }] = await Promise.all([
      import('../../benchmarks/tasks/index.js'),
      import('../tasks/select.js'),
    ]);
    const scenes = await Promise.all(
      selectTasks(builtInTasks, task).map(async (chosen) => ({
        id: chosen.id,
        scene: await chosen.open(seed),
      })),
    );
    for (const { id, scene } of scenes)
      console.log(
        `${id}  ${scene.url}\n  ${typeof scene.goal === 'string' ? scene.goal : 'The goal is on the page.'}`,
      );
    console.error('Serving until Ctrl-C.');
    await once(interruption(), 'abort');
    await Promise.all(scenes.map(({ scene }) => scene.close()));
  });
