import { answered, defineTask, text } from '../../../src/tasks/index.js';
import { code, companies, day } from '../made-up.js';

export default defineTask({
  id: 'truncated-cell',
  category: 'pixels-lose',
  source: import.meta.url,
  pages: 'backups',
  about: 'Read a table cell that is cut short with an ellipsis.',
  goal: 'Report the full file name of the latest backup for {customer}. Answer with the file name only.',
  setup(random) {
    const backups = companies(random, 8).map((customer) => ({
      customer,
      file: `nightly-database-export-${code(random)}.zip`,
      taken: day(random),
      size: random.int(220, 989),
    }));
    const { customer, file } = random.pick(backups);
    return { params: { customer }, data: backups, checks: [answered(text(file, 'file name', 'file'))] };
  },
  solution: [{ answer: { row: '{customer}', column: 'File' } }],
});
