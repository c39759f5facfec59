import { expect, test } from 'vitest';
import { showsCaptcha } from '../../../src/extensions/library/captcha.js';

test('a challenge is a CAPTCHA, and talk of one or a ticked one is not', () => {
  const shows = (...lines) => {
    const items = lines.map((line) => (line.role ? line : { kind: 'text', text: line }));
    return showsCaptcha({ blocks: [{ items }], controls: lines.filter((line) => line.role) } as never);
  };
  expect(shows({ role: 'checkbox', name: "I'm not a robot", checked: false })).toBe(true);
  expect(shows('请完成安全验证')).toBe(true);
  expect(shows({ role: 'checkbox', name: "I'm not a robot", checked: true })).toBe(false);
  expect(shows('This site is protected by reCAPTCHA.', { role: 'link', name: 'What is a CAPTCHA?' })).toBe(
    false,
  );
});
