import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { readEnvironment } from '../../base/environment.js';

/** No message quotes what was given, since any of it may be the secret. */
export function readData(given: string[] = []): Record<string, string> {
  const environment = readEnvironment();
  const pairs = given.map((text, at): [string, string] => {
    const [, name, written] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(text) ?? [];
    const value = name && (written ?? environment(name)?.value);
    if (name && value !== undefined) return [name, value];
    throw new UsageError(
      `--data number ${at + 1} is neither NAME=VALUE nor the name of a variable that is set in the environment or .env.`,
    );
  });
  const twice = pairs.find(([name], at) => pairs.findIndex(([other]) => other === name) < at);
  if (twice) throw new UsageError(`--data gives ${twice[0]} twice; keep one.`);
  return Object.fromEntries(pairs);
}

/** A local file is served on loopback, as a task's is, so that it has a site to stay on. */
export async function serveIfLocal(address: string): Promise<{ url: string; close?(): Promise<void> }> {
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return { url: address };
  if (!statSync(address, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`${address} is neither a file nor an address that starts with http:// or https://.`);
  const site = await (await import('../../tasks/server.js')).serveFolder(dirname(resolve(address)));
  return { ...site, url: site.url + encodeURIComponent(basename(address)) };
}
