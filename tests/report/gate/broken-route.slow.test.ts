import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { builtUrl, routebench } from '../command.js';
import { scratch } from '../scratch.js';

const OFF_BY_ONE = String.raw`
  import { text } from ${JSON.stringify(builtUrl('routes/text.js'))};
  const { create } = text;
  text.create = () => {
    const route = create();
    const observe = async (view, last) => {
      const seen = await route.observe(view, last);
      return { text: seen.text.replace(/\[(\d+)\]/g, (_, id) => '[' + (Number(id) + 1) + ']') };
    };
    return { ...route, observe };
  };`;

test('the gate passes an unchanged route, and fails one whose numbers are off by one', () => {
  const path = scratch();
  const baseline = path('baseline.json');
  const run = (out: string, flags: string[], preload?: string) =>
    routebench(['run', '--route', 'text', '--task', 'sign-in', '--out', path(out), ...flags], preload);
  expect(run('first', ['--save-baseline', baseline])).toMatchObject({ status: 0 });
  expect(run('again', ['--baseline', baseline, '--save-baseline', path('again.json')]).status).toBe(0);
  expect(readFileSync(path('again.json'), 'utf8')).toBe(readFileSync(baseline, 'utf8'));

  const broken = run('broken', ['--baseline', baseline], OFF_BY_ONE);
  expect(broken.stdout).toContain('text lost 1 task');
  expect(broken.status).toBe(1);
});
