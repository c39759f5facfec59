import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

/** The folder of an installed package, or of this one. */
export function packageFolder(name: string): string {
  return dirname(require.resolve(`${name}/package.json`));
}

export const packageRoot: string = packageFolder('routebench');

export function packageVersion(name: string): string {
  return (require(`${name}/package.json`) as { version: string }).version;
}

/** The built script of `NAME.entry.ts`, ready to run inside a page. */
export function readBundle(name: string): string {
  return readFileSync(join(packageRoot, 'dist', 'bundles', `${name}.js`), 'utf8');
}
