import { expect, test } from 'vitest';
import { shadow, usePages } from './pages.js';

const { open, serve } = usePages();

test('a point belongs to the control that a click on it would reach', async () => {
  const inner = serve('<button style="position:fixed;inset:0;width:100%">Framed</button>', 'localhost');
  const { observer } =
    await open(`<style>body{margin:0} body>*{display:block;height:100px;width:400px;border:0}</style>
    <label><input type="checkbox"> Gift</label><button><b>Buy</b></button>
    ${shadow('closed', '<a href="#" style="display:block;height:100px">Deep</a>')}<iframe src="${inner}"></iframe>
    <div style="overflow:auto"><p style="height:500px">Words</p></div>`);
  const { controls } = await observer.snapshot('viewport');
  const names = [];
  for (const y of [50, 150, 250, 350, 450, 700])
    names.push((await observer.controlAt({ x: 200, y }, controls))?.name);
  expect(names).toEqual(['Gift', 'Buy', 'Deep', 'Framed', undefined, undefined]);
});
