import { Command } from 'commander';
import { plain } from '../base/plain-text.js';

export const initCommand: Command = new Command('init')
  .description('Write an example task file, with a page for it to run on')
  .argument('[folder]', 'where to write them', '.')
  .action(async (folder: string) => {
    const { writeExample } = await import('../tasks/files/example.js');
    const written = writeExample(folder).map(plain);
    const suite = /^[\w./\\:-]+$/.test(written[0]!) ? written[0] : `"${written[0]}"`;
    console.log(`Wrote ${written.join(', ')}.\nTry it, with no key: routebench run --suite ${suite}`);
  });
