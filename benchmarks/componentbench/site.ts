// Stands in for ComponentBench's server: a task's page, the reply that the page asks for, and the bundled files.
import { join } from 'node:path';
import express, { type Express } from 'express';
import { packageFolder } from '../../src/base/paths.js';
import { notAsPage } from '../../src/tasks/server.js';
import type { CatalogueEntry, Version } from './catalogue.js';

/** The address that the benchmark's own harness opens. */
export const pathOf = (id: string, version: Version): string =>
  `/task/${id}?mode=benchmark${version === 'v2' ? '&bench=v2' : ''}`;

const pageOf = (widget: string): string => `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>ComponentBench</title>
    <link rel="icon" href="data:," />
    <link rel="stylesheet" href="/inter/index.css" />
    <link rel="stylesheet" href="/widgets/${widget}.css" />
  </head>
  <body style="font-family: 'Inter Variable', Arial, sans-serif">
    <div id="root"></div>
    <script src="/widgets/${widget}.js"></script>
  </body>
</html>`;

/** Serves only these tasks. An episode's site has one, so no other task's banner can be shown. */
export function siteOf(built: string, tasks: CatalogueEntry[]): Express {
  const pages = tasks.map(({ page }) => page);
  const app = express();
  app.get('/task/:id', (request, response, next) => {
    const page = pages.find(({ id }) => id === request.params.id);
    if (page) response.send(pageOf(page.canonical_type));
    else next();
  });
  // A widget's script holds its tasks' checks, so an agent must not be able to open it and read them.
  app.use(notAsPage, (_request, response, next) => {
    // Otherwise the browser would open it from its cache, without asking.
    response.vary('Sec-Fetch-Dest');
    next();
  });
  app.get('/api/tasks/:widget', (request, response) =>
    response.json(pages.filter((page) => page.canonical_type === request.params.widget)),
  );
  const unchanging = { immutable: true, maxAge: '1h' };
  for (const folder of ['widgets', 'monaco'])
    app.use(`/${folder}`, express.static(join(built, folder), unchanging));
  app.use('/inter', express.static(packageFolder('@fontsource-variable/inter'), unchanging));
  return app;
}
