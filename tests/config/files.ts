import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch } from '../cli/command.js';
import { read, sectionOf } from '../docs/pages.js';

const root = scratch();
let folders = 0;

/** A new folder with these files. */
export function folderWith(files: Record<string, string | Buffer>) {
  const folder = join(root, String(++folders));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export const NAME = 'routebench.config.ts';
/** The first route is on line 3. */
export const configOf = (...routes: string[]) =>
  `import { defineConfig, defineRoute, markedScreenshot, pageText, plainScreenshot } from 'routebench';
export default defineConfig({ routes: [
${routes.join(',\n')}
] });`;

export const manual =
  read('docs/reference/custom-routes.md') + sectionOf('docs/reference/commands.md', 'Devices');
export const examples = [...manual.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
