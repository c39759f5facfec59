import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Control } from '../../src/browser/snapshot-types.js';
import { renderPageText } from '../../src/routes/text/page-text.js';
import { pageText, publicSnapshot } from '../../src/routes/custom/public-snapshot.js';
import { renderProse } from '../../src/routes/text/prose.js';

const control = (rest: Partial<Control>): Control => ({
  id: 1,
  role: 'button',
  name: '',
  box: { x: 0, y: 0, width: 9, height: 9 },
  ...rest,
});

test('writes each state as a word after the name', () => {
  const blocks = [
    control({ role: 'checkbox', name: 'Say "hi"', checked: 'mixed', disabled: true, required: true }),
    control({ id: 2, role: 'pane', more: { above: 0, below: 40, left: 3, right: 0 } }),
  ].map((item) => ({ items: [item], groups: [] }));
  expect(renderPageText({ blocks })).toBe(
    '[1] checkbox "Say \\"hi\\"" mixed disabled required\n\n[2] pane "" more below more left',
  );
});

test('no text, name or value can add a line that looks like a control', () => {
  const text = fc.string({
    unit: fc.constantFrom('[2] link ""', '\n', '\u2028', '\u0085', ' ', '\u200b', '"', 'a'),
  });
  fc.assert(
    fc.property(text, text, (line, name) => {
      const items = [{ kind: 'text', text: line }, control({ name, value: name, options: [name] })];
      const lines = renderPageText({ blocks: [{ items }] }).split(/[\n\u2028\u0085]/);
      expect(lines).toHaveLength(2);
      expect(lines[0]).not.toMatch(/^[\s\u200b]*\[/);
    }),
    { seed: 1 },
  );
});

const table = () => {
  const bin = control({ icon: 'trash', focused: true });
  const items = [{ kind: 'cells', cells: ['#', 'a|b'] }, { kind: 'text', text: '# 1' }, bin];
  return { controls: [bin], blocks: [{ items: [{ kind: 'heading', text: 'Orders' }] }, { items }] };
};

test("a user's route gets lines and hints, and pageText follows its changes to them", () => {
  const snapshot = publicSnapshot(table());
  const [bin] = snapshot.controls;
  expect(bin.hints).toEqual(['focused', 'icon="trash"']);
  expect(snapshot.lines).toEqual(['# Orders', '', '# | a\\|b', '\\# 1', bin]);
  expect(pageText({ snapshot })).toBe(`Page text:\n${renderPageText(snapshot)}`);
  const lines = ['Only this', { ...bin, hints: ['mine'] }];
  expect(pageText({ snapshot: { ...snapshot, lines } })).toBe('Page text:\nOnly this\n[1] button "" mine');
});

test('a row whose first cell is # is not described as a heading', () => {
  expect(renderProse(table()).match(/The heading is .*/g)).toEqual(['The heading is "Orders".']);
});
