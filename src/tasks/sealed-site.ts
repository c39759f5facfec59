// Serves a built-in task to a player that can run scripts in the page, as an external agent can.
//
// A built-in page loads its task's data from /data.js and tells /events what was done. Any other script could do the
// same, and so read the answer or claim success. On a sealed site those addresses answer only a request with the
// episode's key, and the key is never served: the browser is handed it with the page's code, inside one closure.
//
//   fetch('/data.js'), import('/shared/kit.js'), fetch('/events', { method: 'POST' })    404
//   document.querySelector('button').click()                                             works as before
//
// The key also starts each private response, so that the CDP proxy can tell which messages to withhold.
import type { RequestHandler } from 'express';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { packageRoot } from '../base/paths.js';

/** Its length is a multiple of three, so that a text that begins with it can be recognised in base64 too. */
export const PAGE_KEY_PREFIX = 'routebench-sealed-';
const KEY_HEADER = 'x-page-key';
const PUBLIC_FILE = /\.(html|css|woff2)$/;
const MODULE_SCRIPT = /<script type="module"[^]*?<\/script>/;
/** Like the module that it replaces, it makes the parser wait for the stylesheets. An empty script would not. */
const PLACEHOLDER = '<script>;</script>';

export interface Seal {
  /** Goes before the site's own routes. */
  guard: RequestHandler;
  /** The pages' code, for the browser to run in each new document. */
  initScript(siteUrl: string): string;
}

const pageAt = (path: string): string => (path === '/' ? '/index.html' : path);

/** `folder` is one under test_pages/. */
export function sealFor(folder: string): Seal {
  const bundles = readFileSync(join(packageRoot, 'dist', 'bundles', 'test-pages.json'), 'utf8');
  const pages = (JSON.parse(bundles) as Record<string, Record<string, string>>)[basename(folder)] ?? {};
  const key = PAGE_KEY_PREFIX + randomBytes(16).toString('hex');

  const guard: RequestHandler = (request, response, next) => {
    const page = pageAt(request.path);
    if (request.get(KEY_HEADER) === key) {
      const send = response.send.bind(response);
      response.send = (body: string) => send(key + body.replace(/^export default (.*);$/s, '$1'));
      // Otherwise any script could read the response from the browser's cache.
      response.set('cache-control', 'no-store');
      next();
    } else if (Object.hasOwn(pages, page))
      response.send(readFileSync(join(folder, page), 'utf8').replace(MODULE_SCRIPT, PLACEHOLDER));
    else if (PUBLIC_FILE.test(page)) next();
    else response.sendStatus(404);
  };

  const functions = Object.entries(pages).map(([path, source]) => `${JSON.stringify(path)}: ${source}`);
  // XMLHttpRequest's methods are kept from the start, since agents often wrap them to log a page's requests.
  const initScript = (siteUrl: string): string => `(() => {
    const key = '${key}';
    const run = { ${functions.join(',')} }[location.pathname === '/' ? '/index.html' : location.pathname];
    const isOurs = /^(127\\.0\\.0\\.1|localhost)$/.test(location.hostname) && location.port === '${new URL(siteUrl).port}';
    if (!run || !isOurs) return;
    const Request = XMLHttpRequest;
    const { open, setRequestHeader, send } = Request.prototype;
    const backend = (path, body) => {
      const request = new Request();
      open.call(request, body ? 'POST' : 'GET', location.origin + path, false);
      setRequestHeader.call(request, '${KEY_HEADER}', key);
      setRequestHeader.call(request, 'content-type', 'application/json');
      send.call(request, JSON.stringify(body));
      return JSON.parse(request.responseText.slice(key.length) || 'null');
    };
    document.addEventListener('readystatechange', () => run(backend), { once: true });
  })();`;
  return { guard, initScript };
}
