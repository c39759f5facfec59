import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Secrets } from '../../src/runtime/privacy/secrets.js';
import { AppCopy } from '../../src/tasks/app/copy.js';
import { mustHold, type Row } from './row.js';

const FILE_BYTES = 10_000;
const SERVER = `const { readdirSync } = require('node:fs');
const { PORT, HOST, ROUTEBENCH_DATA } = process.env;
require('node:http')
  .createServer((request, response) => response.end(String(readdirSync(ROUTEBENCH_DATA).length)))
  .listen(PORT, HOST);`;

/** The app is a bare Node server, so nearly all that grows is the copying of its data. */
export const APP_ROW: Row = {
  name: 'app',
  what: 'An app: start, restore and stop',
  size: { small: 100, unit: 'data file' },
  prepare(files, stage) {
    const folder = stage.fresh('app');
    const data = join(folder, 'data');
    mkdirSync(data, { recursive: true });
    writeFileSync(join(folder, 'server.cjs'), SERVER);
    for (let file = 0; file < files; file++) writeFileSync(join(data, `${file}`), Buffer.alloc(FILE_BYTES));
    const settings = {
      ...{ folder, data, writtenAt: 'app', run: `"${process.execPath}" server.cjs`, ready: '/', timeout: 60 },
      ...{ inherited: process.env, env: {}, secrets: new Secrets() },
    };
    return () =>
      Promise.resolve(async () => {
        const copy = new AppCopy(settings);
        try {
          await copy.prepare();
          writeFileSync(join(copy.variables.ROUTEBENCH_DATA!, 'added'), '');
          copy.isDirty = true;
          await copy.prepare();
          const served = await (await fetch(copy.origin)).text();
          mustHold(Number(served) === files, 'the app to have its first data again');
        } finally {
          await copy.close();
        }
      });
  },
};
