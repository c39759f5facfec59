import express from 'express';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { packageRoot } from '../../src/base/paths.js';

/** The last words of the page that grows, by which a whole observation is told from a cut one. */
export const LAST_WORDS = 'End of the ledger';

function ledger(sections: number): string {
  const row = (order: string): string =>
    `<tr><td><input type="checkbox" aria-label="Select ${order}"></td><td><a href="#${order}">Order ${order}</a></td>` +
    `<td>Packed and <b>ready</b> to ship</td><td><button>Edit</button></td></tr>`;
  const section = (_: unknown, number: number): string =>
    `<section><h2>Depot ${number}</h2><p>Orders that leave this depot today, <em>oldest first</em>.</p>` +
    `<label>Filter <input></label> <select aria-label="Sort"><option>Date<option>Name</select>` +
    `<table>${Array.from({ length: 10 }, (_, index) => row(`${number}-${index}`)).join('')}</table></section>`;
  return `<!doctype html><title>Ledger</title>${Array.from({ length: sections }, section).join('')}<p>${LAST_WORDS}`;
}

/** Serves the pages made for the `step` and `scale` measures. */
export async function startServer(): Promise<{ server: Server; origin: string }> {
  const server = express()
    .use(express.static(join(packageRoot, 'benchmarks', 'speed', 'pages')))
    .get('/ledger/:sections', ({ params }, response) => response.send(ledger(Number(params.sections))))
    .get('/slow/:ms', ({ params }, response) => {
      setTimeout(() => response.send('<!doctype html><p>Arrived'), Number(params.ms));
    })
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}
