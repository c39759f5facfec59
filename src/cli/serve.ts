import { Command } from 'commander';
import { once } from 'node:events';
import { messageOf } from '../base/errors.js';
import { chooseTasks, type SuiteOptions } from '../runner/suites.js';
import { plain } from '../base/plain-text.js';
import { type Scene, startApps, stopApps } from '../tasks/task.js';
import { interruption } from './interrupt.js';
import { countUpTo } from './flags/page.js';
import { addSuiteFlags } from './flags/suite.js';

export const serveCommand: Command = addSuiteFlags(new Command('serve'))
  .description('Serve the test pages for a person to try')
  .option('--seed <n>', 'which variant of each task', countUpTo(1000), 1)
  .action(async (flags: SuiteOptions & { seed: number }) => {
    const tasks = await chooseTasks(flags);
    const signal = interruption();
    const interrupted = once(signal, 'abort');
    const scenes: Scene[] = [];
    try {
      await startApps(tasks, signal);
      // One after another, since tasks may share a backend that their hooks change.
      for (const task of tasks) {
        const scene = await task.open(flags.seed);
        scenes.push(scene);
        const goal = typeof scene.goal === 'string' ? scene.goal : 'The goal is on the page.';
        console.log(plain(`${task.id}  ${scene.directUrl ?? scene.url}\n  ${goal}`));
      }
      console.error('Serving until Ctrl-C.');
      // Tasks on a live site start no server here, and nothing else would keep the process waiting.
      const keepAlive = setInterval(() => {}, 60_000);
      await interrupted;
      clearInterval(keepAlive);
    } finally {
      for (const scene of scenes.reverse())
        await scene.close().catch((error: unknown) => console.error(plain(messageOf(error))));
      await stopApps(tasks);
    }
  });
