import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../src/base/paths.js';

/**
 * Installs packages that only a benchmark needs, once and apart from the product's dependencies.
 * Returns the `node_modules` folder that holds them. `filesOnly` leaves out what they depend on.
 */
export function installOnDemand(versions: Record<string, string>, { filesOnly = false } = {}): string {
  const name = createHash('sha256')
    .update(JSON.stringify([versions, filesOnly]))
    .digest('hex')
    .slice(0, 12);
  const folder = join(packageRoot, 'node_modules', '.cache', 'routebench', name);
  const done = join(folder, 'installed');
  if (!existsSync(done)) {
    console.error(`Installing ${Object.keys(versions).join(', ')} into ${folder}`);
    mkdirSync(folder, { recursive: true });
    const npm = (command: string): string =>
      execSync(`npm ${command} --ignore-scripts --loglevel=error`, { cwd: folder, encoding: 'utf8' });
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: versions }));
    if (filesOnly) {
      for (const [name, version] of Object.entries(versions)) {
        const target = join('node_modules', name);
        mkdirSync(join(folder, target), { recursive: true });
        const archive = npm(`pack ${name}@${version}`).trim();
        execSync(`tar -xzf ${archive} --strip-components=1 -C node_modules/${name}`, { cwd: folder });
      }
    } else npm('install --no-audit --no-fund');
    writeFileSync(done, '');
  }
  return join(folder, 'node_modules');
}
