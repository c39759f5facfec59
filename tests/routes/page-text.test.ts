import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Control } from '../../src/browser/snapshot-types.js';
import { renderPageText } from '../../src/routes/text/page-text.js';

const control = (rest: Partial<Control>): Control => ({
  id: 1,
  role: 'button',
  name: '',
  box: { x: 0, y: 0, width: 9, height: 9 },
  ...rest,
});

test('writes each state as a word after the name', () => {
  const lines = [
    control({ role: 'checkbox', name: 'Say "hi"', checked: 'mixed', disabled: true, hints: ['required'] }),
    '',
    control({ id: 2, role: 'pane', more: { above: 0, below: 40, left: 3, right: 0 } }),
  ];
  expect(renderPageText({ lines })).toBe(
    '[1] checkbox "Say \\"hi\\"" mixed disabled required\n\n[2] pane "" more below more left',
  );
});

test('no text, name or value can add a line that looks like a control', () => {
  const text = fc.string({
    unit: fc.constantFrom('[2] link ""', '\n', '\u2028', '\u0085', ' ', '\u200b', '"', 'a'),
  });
  fc.assert(
    fc.property(text, text, (line, name) => {
      const lines = renderPageText({ lines: [line, control({ name, value: name, options: [name] })] }).split(
        /[\n\u2028\u0085]/,
      );
      expect(lines).toHaveLength(2);
      expect(lines[0]).not.toMatch(/^[\s\u200b]*\[/);
    }),
    { seed: 1 },
  );
});
