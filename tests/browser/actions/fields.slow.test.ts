import { expect, test } from 'vitest';
import { open } from './stage.js';

test('lines stay apart in an editor of paragraphs, in a frame too, and no Enter sends them', async () => {
  const { driver, page, spot, point } = await open({
    '/': `<div contenteditable aria-label="Chat" onkeydown="if (event.key === 'Enter' && !event.shiftKey) document.title = 'sent'"><p>Draft</p></div>
      <iframe src="/body"></iframe>`,
    '/body': '<body contenteditable style="height: 120px"><p>Draft</p><p>More</p>',
  });
  await driver.type(await spot('Chat'), 'Milk\nEggs');
  await driver.type(await point('iframe'), 'Rye\nOats');
  expect((await page.innerText('div')).split(/\n+/)).toEqual(['Milk', 'Eggs']);
  expect((await page.frames()[1].innerText('body')).split(/\n+/)).toEqual(['Rye', 'Oats']);
  expect([await page.title(), driver.takeNotices()]).toEqual(['', []]);
});

test('an editor that draws an EditContext takes text, and reading it writes to no clipboard', async () => {
  const { driver, page, point } = await open(`<div tabindex="0" style="height: 60px">stale</div><script>
      const pad = document.querySelector('div');
      const context = (pad.editContext = new EditContext({ text: 'stale' }));
      pad.onkeydown = ({ key, ctrlKey, metaKey }) => key === 'a' && (ctrlKey || metaKey) && context.updateSelection(0, context.text.length);
      context.ontextupdate = () => (pad.textContent = context.text);
      pad.oncopy = () => navigator.clipboard.writeText((document.title = context.text));
    </script>`);
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await driver.type(await point('div'), 'fresh');
  expect([await page.textContent('div'), await page.title()]).toEqual(['fresh', 'fresh']);
  expect(await page.evaluate('navigator.clipboard.readText()')).not.toBe('fresh');
});

test.each([
  ['maxlength="1"', '739 104'],
  ['', '739104'],
])('code boxes are filled though the focus moves late: %s', async (limit, code) => {
  const boxes = `<input aria-label="Code" style="width: 30px" value="0" ${limit}>`.repeat(6);
  const { driver, page, spot } = await open(
    `<p oninput="setTimeout((next) => next?.focus(), 150, event.target.nextSibling)">${boxes}</p>`,
  );
  await driver.type(await spot('Code'), code);
  expect(await page.$$eval('input', (all) => all.map((it) => it.value))).toEqual([...'739104']);
});

test('a mask may add its prefix, but may not change an amount or take the text back later', async () => {
  const { driver, page, spot } = await open(`
    <input aria-label="Phone" oninput="value = '+44 ' + value.replace('+44', '').trim()">
    <input aria-label="Invoice" value="INV-" oninput="value = 'INV-' + value.replace(/\\D/g, '')">
    <input aria-label="Price" oninput="value = value.replace('.', '')">
    <input aria-label="Late" oninput="setTimeout(() => (value = 'taken'), 100)">`);
  await driver.type(await spot('Phone'), '7700900123');
  await driver.type(await spot('Invoice'), '204');
  expect(await page.$$eval('input', (all) => all.slice(0, 2).map((it) => it.value))).toEqual([
    '+44 7700900123',
    'INV-204',
  ]);
  await expect(driver.type(await spot('Price'), '8.25')).rejects.toThrow('did not keep');
  await expect(driver.type(await spot('Late'), 'mine')).rejects.toThrow('did not keep');
});

test('every script is typed with key events', async () => {
  const { driver, page, spot } = await open(
    '<input aria-label="Town" onkeyup="document.title += event.key">',
  );
  await driver.type(await spot('Town'), 'Київ東é');
  expect([await page.inputValue('input'), await page.title()]).toEqual(['Київ東é', 'Київ東é']);
});

test('text that a field turns into tags is given once', async () => {
  const { driver, page, spot } = await open(`<div><span id="tags"></span><input aria-label="Tags"
    oninput="if (value.endsWith(',')) { tags.innerHTML += '<b>' + value.slice(0, -1).trim() + '</b>'; value = '' }"></div>`);
  await driver.type(await spot('Tags'), 'red, blue, green');
  expect([await page.locator('b').allInnerTexts(), await page.inputValue('input')]).toEqual([
    ['red', 'blue'],
    ' green',
  ]);
  expect(driver.takeNotices()).toEqual([expect.stringContaining('tags')]);
});

const handle = (name: string, now: number, max: number, step: number) =>
  `<b role="slider" tabindex="0" aria-label="${name}" aria-valuemin="0" aria-valuemax="${max}" aria-valuenow="${now}"
     data-step="${step}" style="display: inline-block; padding: 8px; margin-right: 40px"></b>`;

const SLIDERS = `<style>div { margin: 60px; width: 300px }</style>
  <div>${handle('Zoom', 1, 4, 0.25)}</div><div>${handle('Backwards', 0, 10, -1)}</div><div>${handle('Size', 0, 2, 1)}</div>
  <div id="span">${handle('From', 10, 1000, 1)}${handle('To', 20, 1000, 1)}</div>
  <script>
    const size = document.querySelector('[aria-label=Size]');
    size.ariaValueText = 'Small';
    onkeydown = ({ key, target }) => {
      const steps = { ArrowRight: 1, ArrowLeft: -1, PageUp: 30, PageDown: -30 }[key] ?? 0;
      const low = target.previousElementSibling?.ariaValueNow ?? 0;
      const high = target.nextElementSibling?.ariaValueNow ?? target.ariaValueMax;
      target.ariaValueNow = Math.min(high, Math.max(low, +target.ariaValueNow + steps * target.dataset.step));
      size.ariaValueText = ['Small', 'Medium', 'Large'][size.ariaValueNow];
    };
  </script>`;

test('a slider that a script draws is set exactly, or the action fails', async () => {
  const { driver, page, spot, point } = await open(SLIDERS);
  const values = () => page.$$eval('b', (all) => all.map((it) => Number(it.ariaValueNow)));
  await driver.type(await spot('Zoom'), '2.75');
  await driver.type(await spot('Backwards'), '7');
  await driver.type(await spot('Size'), 'large');
  await driver.type(await point('#span'), '400 - 815');
  await driver.type(await spot('From'), '$395');
  expect(await values()).toEqual([2.75, 7, 2, 395, 815]);
  await expect(driver.type(await spot('Zoom'), '9')).rejects.toThrow('out of range');
  await expect(driver.type(await spot('Size'), 'Huge')).rejects.toThrow('no such value');
  await expect(driver.type(await point('#span'), '500')).rejects.toThrow('several handles');
  expect(await values()).toEqual([2.75, 7, 2, 395, 815]);
  await expect(driver.type(await spot('Zoom'), '1.1')).rejects.toThrow('does not stop');
});

test('a slider whose range counts its stops is set by the value that it tells', async () => {
  const { driver, page, spot } = await open(`${handle('Cache', 256, 4, 1)}<script>
    onkeydown = ({ key, target }) => (target.ariaValueNow *= { ArrowRight: 2, ArrowLeft: 0.5 }[key] ?? 1);
  </script>`);
  await driver.type(await spot('Cache'), '1024');
  expect(await page.getAttribute('b', 'aria-valuenow')).toBe('1024');
});

test.each([
  ['says its state', 'role="combobox"', 'aria-multiselectable="true"'],
  ['says little', 'role="button"', ''],
])('select never takes back a choice, in a list that stays open and %s', async (_, role, multiple) => {
  const options = ['Mon', 'Tue', 'Wed'].map(
    (day) => `<div role="option" aria-selected="${day === 'Tue'}">${day}</div>`,
  );
  const { driver, page, spot } =
    await open(`<div id="days" ${role} aria-label="Days" tabindex="0" style="width: 200px">Tue</div>
    <div id="list" role="listbox" ${multiple} hidden style="position: absolute; width: 200px; background: white">${options.join('')}</div>
    <button>Beneath</button><script>
      days.onclick = () => { list.hidden = !list.hidden; if (days.role === 'combobox') days.ariaExpanded = !list.hidden; };
      list.onclick = ({ target }) => {
        document.title += target.textContent;
        target.ariaSelected = target.ariaSelected === 'false';
        days.textContent = [...list.querySelectorAll('[aria-selected=true]')].map((it) => it.textContent).join(', ');
      };
    </script>`);
  for (const day of ['Tue', 'Wed', 'Mon', 'Wed']) await driver.select(await spot('Days'), day);
  expect([await page.textContent('#days'), await page.title()]).toEqual(['Mon, Tue, Wed', 'WedMon']);
});

test('select knows an option by its drawn text, and fails if the choice is not kept', async () => {
  const { driver, page, spot } = await open(`
    <select aria-label="Plan" onchange="setTimeout(() => (value = 'Free'), 50)"><option>Free<option>Team</select>
    <div role="listbox" aria-label="Owner" onclick="const it = event.target.closest('[data-free]'); if (it) it.ariaSelected = true">
      <div role="option" aria-selected="false" aria-label="user 17" data-free><img alt="Photo"> Imani<p>Support</p></div>
      <div role="option" aria-selected="false">Locked</div>
    </div>`);
  const { x, y } = await page.locator('[role=option]').first().boundingBox();
  const list = { point: { x: x + 200, y: y + 5 } };
  await driver.select(list, 'Imani');
  expect(await page.getAttribute('[data-free]', 'aria-selected')).toBe('true');
  await expect(driver.select(list, 'Locked')).rejects.toThrow('did not take');
  await expect(driver.select(await spot('Plan'), 'Team')).rejects.toThrow('did not take');
});

test('select goes on in an open list whose rows have no role', async () => {
  const { driver, page, spot } = await open(`<a href="#wrong">Plum</a>
    <input role="combobox" aria-label="Fruit" aria-controls="spoken" aria-expanded="false" readonly
      onclick="ariaExpanded = true; rows.hidden = false">
    <div id="rows" hidden style="position: absolute; cursor: pointer"><div id="spoken" role="listbox"></div>
      <p onclick="document.title += 'Fig'">Fig</p><p onclick="document.title += 'Plum'">Plum</p></div>`);
  for (const fruit of ['Fig', 'Plum']) await driver.select(await spot('Fruit'), fruit);
  expect(await page.evaluate('[document.title, location.hash]')).toEqual(['FigPlum', '']);
});

test('a slider that is drawn anew for each value is set, but another that takes its place is not', async () => {
  const { driver, page, spot } = await open(`<style>p { margin: 60px }</style><div id="panel"></div><script>
    var state = { Volume: 100, Pitch: 2, Once: 0, Other: 0 };
    const range = (name) => '<p><input type="range" aria-label="' + name + '" value="' + state[name] + '"></p>';
    function draw() {
      panel.innerHTML = range('Volume') + '<p>' + ${JSON.stringify(handle('Pitch', 'NOW', 9, 1))}.replace('NOW', state.Pitch) + '</p>' + range(state.Once ? 'Other' : 'Once');
    }
    oninput = ({ target }) => { state[target.ariaLabel] = +target.value; draw(); };
    onkeydown = ({ key, target }) => { if (key === 'ArrowRight' && target.role) { state.Pitch++; draw(); } };
    draw();
  </script>`);
  await driver.type(await spot('Volume'), '35');
  await driver.type(await spot('Pitch'), '7');
  await expect(driver.type(await spot('Once'), '60')).rejects.toThrow('went away');
  expect(await page.evaluate('state')).toEqual({ Volume: 35, Pitch: 7, Once: 60, Other: 0 });
});

test('the other cells of a row are not taken for its slider, or for what its list has chosen', async () => {
  const { driver, page, spot, point } = await open(`<table style="cursor: pointer" cellpadding="8">
    <tr><td id="name" onclick="innerHTML = '<input id=editor>'; editor.focus()">Bass<td><input type="range" value="10">
    <tr><td>Admin<td><input role="combobox" aria-label="Role" style="border: 0" readonly onclick="roles.hidden = false">
    </table><p id="roles" role="option" hidden onclick="document.title = 'chosen'">Admin</p>`);
  await driver.type(await point('#name'), '40');
  await driver.select(await spot('Role'), 'Admin');
  expect([
    await page.inputValue('#editor'),
    await page.inputValue('[type=range]'),
    await page.title(),
  ]).toEqual(['40', '10', 'chosen']);
});

test('a mask that shows its pattern when emptied counts as cleared', async () => {
  const { driver, page, spot } = await open(
    `<input aria-label="Alarm" placeholder="hh:mm" value="06:45" oninput="value ||= placeholder">`,
  );
  await driver.type(await spot('Alarm'), '');
  expect(await page.inputValue('input')).toBe('hh:mm');
});
