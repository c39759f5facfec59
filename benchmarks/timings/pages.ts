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

const HEAD = '<!doctype html><meta charset="utf-8"><title>Timings</title>';
const box = (_: unknown, at: number): string => `<label><input type="checkbox"> Box ${at + 1}</label>`;

/** Fifty checkboxes, all in view. */
export const BOXES_PAGE = `${HEAD}<style>label { display: inline-block; width: 200px; padding: 12px; }</style>
${Array.from({ length: 50 }, box).join('')}`;

export const EDITOR_PAGE = `${HEAD}<div contenteditable role="textbox" aria-label="Letter"
  style="height: 400px; overflow: auto; border: 1px solid"></div>`;

export const LAST_ROW = 'The last entry';

/** A list that holds only the rows in view. Its last one says `LAST_ROW`. */
export function virtualListPage(rows: number): string {
  return `${HEAD}<body style="margin: 0; height: ${rows * 40}px"><script>
(onscroll = () => {
  const first = Math.floor(scrollY / 40);
  document.body.innerHTML = Array.from({ length: Math.min(21, ${rows} - first) }, (_, at) => first + at)
    .map((row) => \`<div style="position: absolute; top: \${row * 40}px">\${
      row === ${rows - 1} ? '${LAST_ROW}' : 'Entry ' + row}</div>\`)
    .join('');
})();
</script>`;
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
