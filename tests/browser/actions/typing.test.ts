import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { open } from './stage.js';

test('type replaces the content of every kind of text field, with real input events', async () => {
  const { driver, page, spot } =
    await open(`<input aria-label="Line" value="old"><textarea aria-label="Area">old</textarea>
    <div contenteditable aria-label="Rich"><p>old <b>text</b></p><p>more</p></div>
    <script>state = {}; oninput = ({ target, isTrusted }) => isTrusted && (state[target.ariaLabel] = target.value ?? target.innerText.trim())</script>`);
  const mixed = '订单12号 café 🎉';
  const long = `${'word '.repeat(400)}\nnext\tline`;
  await driver.type(await spot('Line'), mixed);
  await driver.type(await spot('Area'), long);
  await driver.type(await spot('Rich'), mixed);
  expect(await page.evaluate('state')).toEqual({ Line: mixed, Area: long, Rich: mixed });
  await driver.type(await spot('Line'), '');
  expect(await page.evaluate('state.Line')).toBe('');
  expect(driver.takeNotices()).toEqual([]);
});

test.each(['en-US', 'de-DE'])('pickers take their value whatever the locale: %s', async (locale) => {
  const cases = [
    ['date', '2025-03-04', '2025-03-04'],
    ['time', '2:30 PM', '14:30'],
    ['datetime-local', '2025-03-04 09:05', '2025-03-04T09:05'],
    ['month', 'March 2025', '2025-03'],
    ['week', '2025-W07', '2025-W07'],
    ['color', '#F80', '#ff8800'],
    ['range', '70', '70'],
    ['number', '-1.5', '-1.5'],
  ];
  const fields = cases.map(([type]) => `<input type="${type}" aria-label="${type}">`).join('');
  const { driver, page, spot } = await open(
    `${fields}<script>state = {}; oninput = ({ target }) => (state[target.type] = target.value)</script>`,
    { locale },
  );
  for (const [type, text] of cases) await driver.type(await spot(type), text);
  expect(await page.evaluate('state')).toEqual(
    Object.fromEntries(cases.map(([type, , value]) => [type, value])),
  );
  await expect(driver.type(await spot('range'), '500')).rejects.toThrow('out of range');
});

test('a field that does not keep the text says so, without repeating it', async () => {
  const { driver, page, spot } = await open(`<input aria-label="Short" type="password" maxlength="4">
    <input aria-label="Fixed" readonly><input aria-label="Off" disabled><input aria-label="Digits" oninput="value = value.replace(/\\D/g, '')">
    <button onclick="window.sent = true">Send</button><p id="p">Words</p>`);
  const reasons = {
    Short: 'too long',
    Fixed: 'read-only',
    Off: 'disabled',
    Digits: 'did not keep',
    Send: 'not a text field',
  };
  for (const [name, reason] of Object.entries(reasons)) {
    const { message } = await driver.type(await spot(name), 'hunter22').then(
      () => ({ message: 'ok' }),
      (error) => error,
    );
    expect(message).toContain(reason);
    expect(message).not.toContain('hunt');
  }
  expect(await page.evaluate('window.sent')).toBeUndefined();
});

test('a mask may reformat the text, and the model is told', async () => {
  const { driver, page, spot } = await open(
    `<input aria-label="Card" oninput="value = value.replace(/\\D/g, '').replace(/(.{4})(?=.)/g, '$1 ')">`,
  );
  await driver.type(await spot('Card'), '12345678');
  expect(await page.inputValue('input')).toBe('1234 5678');
  expect(driver.takeNotices()).toEqual([expect.stringContaining('changed the form')]);
});

test('type follows the focus where the page moves it', async () => {
  const { driver, page, spot, point } =
    await open(`<input aria-label="Fake" onfocus="real.hidden = false; real.focus()"><input id="real" hidden value="old">
    <p id="cell" onclick="outerHTML = '<input id=editor value=old>'; editor.focus()">Cell</p>
    <p oninput="event.target.nextSibling?.focus()"><input aria-label="Code" maxlength="1"><input maxlength="1"><input id="last" maxlength="1"></p>`);
  await driver.type(await spot('Fake'), 'tea');
  await driver.type(await point('#cell'), 'new');
  await driver.type(await spot('Code'), '123');
  expect(await page.evaluate('[real.value, editor.value, last.value]')).toEqual(['tea', 'new', '3']);
});

test('type fails, and overwrites nothing, when the page sends the focus back to an unconfirmed field', async () => {
  const { driver, page, spot } =
    await open(`<input id="from" aria-label="From" onkeydown="window.confirmed = event.key === 'Enter'">
    <input id="until" aria-label="Until" onfocus="window.confirmed || from.focus()">`);
  const values = () => page.evaluate('[from.value, until.value]');
  await driver.type(await spot('From'), 'Monday');
  await expect(driver.type(await spot('Until'), 'Friday')).rejects.toThrow('focus in another field');
  expect(await values()).toEqual(['Monday', '']);
  await driver.type(await spot('From'), 'Monday\n');
  await driver.type(await spot('Until'), 'Friday');
  expect(await values()).toEqual(['Monday', 'Friday']);
});

test('a closing line break submits, and a field in a nested cross-origin frame is reached', async () => {
  const { driver, spot, text } = await open({
    '/': '<iframe src="OTHER/outer" width="600" height="400"></iframe>',
    '/outer': '<iframe src="/form"></iframe>',
    '/form': '<form action="/sent"><input name="q" aria-label="Query"></form>',
    '/sent': '<body><script>document.write(location.search)</script>',
  });
  await driver.type(await spot('Query'), 'tea\n');
  await driver.settle();
  expect(await text()).toContain('?q=tea');
});

test('a shortcut is one chord, and an unknown key leaves nothing held', async () => {
  const { driver, page, spot } = await open('<input aria-label="Field">');
  for (const keys of ['Control+A', 'CTRL + a', 'cmd-a', 'ctrl, a']) {
    await driver.type(await spot('Field'), 'old');
    await driver.press(keys);
    await expect(driver.press('Shift+Nonsense')).rejects.toThrow('not a key');
    await driver.press('x');
    expect(await page.inputValue('input'), keys).toBe('x');
  }
});

test('only the files on offer can be uploaded', async () => {
  const path = fileURLToPath(import.meta.url);
  const { driver, page, spot, click } = await open(
    '<input type="file" id="shown" aria-label="File"><input type="file" id="unseen" hidden><button onclick="unseen.click()">Attach</button>',
    { files: [path] },
  );
  await click('File');
  expect(driver.takeNotices()).toEqual([expect.stringContaining('"typing.test.ts"')]);
  await expect(driver.type(await spot('File'), path)).rejects.toThrow('takes a file');
  for (const name of ['File', 'Attach']) await driver.type(await spot(name), 'typing.test.ts');
  expect(await page.evaluate('[shown, unseen].map((it) => it.files[0].name)')).toEqual([
    'typing.test.ts',
    'typing.test.ts',
  ]);
});

test('a transparent field that lies over its own label is listed and works', async () => {
  const field = (type) => `<div style="position: relative; width: 200px">
    <input type="${type}" id="${type}" style="position: relative; z-index: 2; margin: 0; width: 100%; height: 30px; opacity: 0">
    <label for="${type}" style="position: absolute; inset: 0; background: white">A ${type}</label></div>`;
  const { driver, page, spot, click } = await open(['file', 'checkbox', 'radio'].map(field).join(''), {
    files: [fileURLToPath(import.meta.url)],
  });
  await driver.type(await spot('A file'), 'typing.test.ts');
  await click('A checkbox');
  await click('A radio');
  expect(await page.evaluate('[file.files[0].name, checkbox.checked, radio.checked]')).toEqual([
    'typing.test.ts',
    true,
    true,
  ]);
});

test('a field that each key redraws somewhere else still gets all of the text', async () => {
  const { driver, page, spot } = await open(`<div id="form"><input aria-label="Gap" value="0"></div>
    <script>oninput = ({ target }) => (form.innerHTML = '<p>Changed</p><p>Undo</p><input aria-label="Gap" value="' + target.value + '">')</script>`);
  await driver.type(await spot('Gap'), '16');
  expect([await page.inputValue('input'), driver.takeNotices()]).toEqual(['16', []]);
});

test.each(['input', 'div contenteditable'])(
  'an <%s> that goes away in the middle of the text is not a plain success',
  async (tag) => {
    const { driver, spot } = await open(`<${tag} aria-label="Gap" oninput="this.remove()">`);
    await driver.type(await spot('Gap'), '16');
    expect(driver.takeNotices()).toEqual([expect.stringContaining('went away')]);
  },
);

test('a point in a field takes text though the page keeps redrawing what lies there', async () => {
  const { driver, page } =
    await open(`<textarea style="position:absolute;inset:0;width:300px;height:99px"></textarea>
    <div id="lines" style="position:absolute;inset:0" onmousedown="event.preventDefault(); previousElementSibling.focus()"></div>
    <script>const { port1, port2 } = new MessageChannel();
      (port1.onmessage = () => ((lines.innerHTML = '<div style="height:99px">Line</div>'), port2.postMessage(0)))()</script>`);
  await driver.type({ point: { x: 50, y: 50 } }, 'new');
  expect(await page.inputValue('textarea')).toBe('new');
});
