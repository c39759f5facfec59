import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UsageError, writeError } from '../../base/errors.js';
import { packageRoot } from '../../base/paths.js';
import { taskFileJsonSchema } from './schema.js';

const EXAMPLE = ['tasks.yaml', 'shop/index.html', 'shop/cart.html', 'shop/style.css'];

/** Writes the example and the schema, and returns their paths, the task file's first. It overwrites nothing. */
export function writeExample(folder: string): string[] {
  const files = [
    ...EXAMPLE.map((name) => [
      name,
      readFileSync(join(packageRoot, 'src/tasks/files/example', name), 'utf8'),
    ]),
    ['tasks.schema.json', `${JSON.stringify(taskFileJsonSchema(), null, 2)}\n`],
  ].map(([name, text]) => ({ path: join(folder, name!), text: text! }));
  const taken = files.find(({ path }) => existsSync(path));
  if (taken)
    throw new UsageError(`${taken.path} is already there; name a new folder: routebench init FOLDER`);
  for (const { path, text } of files)
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    } catch (error) {
      throw writeError(path, error);
    }
  return files.map(({ path }) => path);
}
