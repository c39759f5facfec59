import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { type Random, seededRandom } from '../../src/tasks/random.js';
import type { Stage } from './row.js';

export const HEADING = 'Open orders';
export const BUTTON = 'Show the summary';
const SUMMARY = 'Every order is packed';
export const GOAL = 'Show the summary of the orders.';

const GOODS = ['kettle', 'lamp', 'blanket', 'teapot', 'mirror', 'basket', 'clock', 'stool'];
const TOWNS = ['Leeds', 'Porto', 'Ghent', 'Turin', 'Bergen', 'Lyon'];

function orderRow(random: Random): string {
  const order = random.int(10_000, 99_999);
  const cells = [
    `<input type="checkbox" aria-label="Select ${order}">`,
    `<a href="#${order}">Order ${order}</a>`,
    `${random.int(2, 40)} × <b>${random.pick(GOODS)}</b>`,
    random.pick(TOWNS),
    '<button>Edit</button>',
  ];
  return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
}

/** A table of orders under a button, which is the first control and shows `SUMMARY`. */
export function ordersPage(rows: number, seed: string): string {
  const random = seededRandom(seed);
  return `<!doctype html><meta charset="utf-8"><title>Orders</title>
<style>body, button { font: 18px sans-serif; } td { padding: 8px 24px; } button { padding: 8px 16px; }</style>
<h1>${HEADING}</h1>
<button onclick="this.nextElementSibling.hidden = false">${BUTTON}</button>
<p hidden>${SUMMARY}</p>
<table>${Array.from({ length: rows }, () => orderRow(random)).join('\n')}</table>`;
}

/** Writes a YAML suite whose tasks each have a page of their own, and gives its path. */
export function writeSuite(count: number, stage: Stage): string {
  const folder = stage.fresh('suite');
  mkdirSync(folder);
  const tasks = Array.from({ length: count }, (_, index) => {
    const id = `orders-${index + 1}`;
    writeFileSync(join(folder, `${id}.html`), ordersPage(8, `${stage.seed} ${id}`));
    return {
      id,
      url: `./${id}.html`,
      goal: GOAL,
      check: { text: SUMMARY },
      solution: [{ click: { text: BUTTON } }],
    };
  });
  const file = join(folder, 'tasks.yaml');
  writeFileSync(file, stringify({ tasks }));
  return file;
}
