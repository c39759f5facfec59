import { createServer } from 'node:http';
import express, { type Express, type RequestHandler } from 'express';
import { realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { unescape } from 'node:querystring';
import { z } from 'zod';
import { listenOnLoopback } from '../base/loopback.js';
import { packageFolder } from '../base/paths.js';
import type { PageEvent } from './checks.js';
import { isInside, publicFile, SHARED_PAGES } from './public-files.js';
import type { Backend } from './task.js';

export interface Site {
  url: string;
  /** What the pages have reported so far, in order. */
  events: PageEvent[];
  close(): Promise<void>;
}

const eventSchema = z.object({
  name: z.string(),
  detail: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
});

/** Data is for the page's scripts: going to its address would show what the task has drawn or hidden. */
export const notAsPage: RequestHandler = (request, response, next) => {
  if (request.get('sec-fetch-dest') === 'document') response.sendStatus(404);
  else next();
};

const asModule = (value: unknown): string => `export default ${JSON.stringify(value)};`;

/** A Lucide icon, less the comment and class that would give its name away. */
async function iconMarkup(name: string): Promise<string> {
  const svg = await readFile(join(packageFolder('lucide-static'), 'icons', `${name}.svg`), 'utf8');
  return svg.replace(/<!--.*?-->|class="[^"]*"/g, '').trim();
}

/** Serves a folder of pages for one episode, on a free loopback port of its own. `guard` sees each request first. */
export async function serveSite(
  folder: string,
  { data = {}, api = {} }: Backend = {},
  guard?: RequestHandler,
): Promise<Site> {
  const events: PageEvent[] = [];
  const app = express();

  if (guard) app.use(guard);
  app.get('/data.js', notAsPage, (_request, response) => response.type('js').send(asModule(data)));
  for (const [name, respond] of Object.entries(api))
    app.post(`/api/${name}`, express.json(), (request, response) =>
      response.json(respond(request.body as Record<string, string>) ?? null),
    );
  app.get('/reported.js', notAsPage, (_request, response) =>
    response.type('js').send(asModule(events.map((event) => event.detail))),
  );
  app.post('/events', express.json(), (request, response) => {
    const event = eventSchema.safeParse(request.body);
    if (event.success) events.push(event.data);
    response.sendStatus(event.success ? 204 : 400);
  });
  app.get(/^\/icons\/([a-z0-9-]+)\.js$/, async (request, response) =>
    response.type('js').send(asModule({ markup: await iconMarkup(String(request.params[0])) })),
  );
  for (const font of ['inter', 'noto-sans-sc'])
    app.use(`/fonts/${font}`, express.static(packageFolder(`@fontsource-variable/${font}`)));
  app.use('/shared', express.static(SHARED_PAGES));
  app.use(publicFiles(folder));
  return { ...(await listen(app)), events };
}

/** Serves a user's folder as it is, less the `withheld` files and folders, and whatever else is not for pages. */
export function serveFolder(folder: string, withheld: string[] = []): Promise<Omit<Site, 'events'>> {
  return listen(express().use(publicFiles(folder, withheld)));
}

function publicFiles(folder: string, withheld: string[] = []): RequestHandler {
  const kept = withheld.map((path) => realpathSync.native(path));
  return (request, response) => {
    const path = unescape(request.path);
    // Any other host name means DNS rebinding by another site.
    const file = /^(127\.0\.0\.1|localhost)$/.test(request.hostname) && publicFile(folder, path);
    if (!file || kept.some((path) => isInside(path, file))) response.sendStatus(404);
    else if (basename(file) === 'index.html' && !/(\/|\.html?)$/i.test(path))
      response.redirect(request.url.replace(/^\/*([^?]*)/, '/$1/'));
    else response.sendFile(file, { dotfiles: 'allow' });
  };
}

async function listen(app: Express): Promise<Omit<Site, 'events'>> {
  const { origin, close } = await listenOnLoopback(createServer(app));
  return { url: `${origin}/`, close };
}
