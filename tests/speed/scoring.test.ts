import { describe, expect, test } from 'vitest';
import { judge, judgeLeads } from '../../benchmarks/speed/findings.js';
import { controlsKept, wordsKept } from '../../benchmarks/speed/kept.js';
import { referenceControls, referenceText } from '../../benchmarks/speed/reference.js';
import { race, warmSample } from '../../benchmarks/speed/timing.js';
import { ariaContent, playwright } from '../../benchmarks/speed/tools/playwright.js';
import { stagehandContent } from '../../benchmarks/speed/tools/stagehand.js';
import type { Tool } from '../../benchmarks/speed/tools/tool.js';
import { launchBrowser } from '../../src/browser/launch/launch.js';

describe('what an observation keeps', () => {
  test('one listed control stands for one control only', () => {
    expect(controlsKept(['Edit', 'Edit', 'Edit all', ''], ['"Edit all"', '"edit"']).lost).toEqual([
      'Edit',
      '',
    ]);
    expect(controlsKept(['', 'Save'], ['"Save" disabled', '']).lost).toEqual([]);
  });

  test('every occurrence of a word counts, and split words may be joined', () => {
    expect(wordsKept('tea tea un\nhappy milk', 'Tea, unhappy')).toEqual({ total: 5, lost: ['tea', 'milk'] });
    expect(wordsKept('a cat', 'cat cat').lost).toEqual(['a']);
  });

  test("a peer's syntax is not page text, and a name may lie beneath its control", () => {
    const aria = ariaContent(
      '- link [ref=e1] [cursor=pointer]:\n  - /url: /away\n  - text: Home\n- paragraph: Hi',
    );
    const tree = stagehandContent('[0-1] link\n  [0-2] StaticText: Home\n[0-3] paragraph: Hi');
    for (const { controls, text } of [aria, tree]) {
      expect(controlsKept(['Home', 'Hi'], controls).lost).toEqual(['Hi']);
      expect(wordsKept('Home Hi link 1 away', text).lost).toEqual(['link', '1', 'away']);
    }
  });
});

test('the reference holds only what a person could see and use, and a cached observation is caught', async () => {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.setContent(`<button>Save</button> <button disabled>Undo</button> <a href="#" hidden>Gone</a>
      <div style="height: 0; overflow: hidden"><button>Folded</button></div>
      <input type="date" aria-label="Day"> <p style="margin-top: 3000px">Far below</p>`);
    const [controls, text] = [await referenceControls(page), await referenceText(page)];
    expect(controls.sort()).toEqual(['Day', 'Save']);
    expect(text.split('\n')).toEqual(['Save', 'Undo', 'Far below']);

    const honest = playwright(page, { processIds: async () => [] });
    const old = await honest.observe();
    expect((await warmSample(honest)).ms).toBeGreaterThan(0);
    await expect(warmSample({ ...honest, observe: async () => old })).rejects.toThrow('latest change');
  } finally {
    await browser.close();
  }
});

test('tools take turns, and each round starts with the next', async () => {
  let order = '';
  await race(new Map([...'abc'].map((name) => [name, async () => async () => void (order += name)])), 3);
  expect(order).toBe('abcbcacab');
});

test('one page that misses a target misses it for its group, and no peer means no verdict', () => {
  const reading = (name: string, group: string, value?: number) => ({
    page: { name, group },
    value,
    met: value! >= 3,
  });
  const readings = [reading('a', 'x', 9), reading('b', 'x', 2), reading('c', 'y', 4), reading('d', 'z')];
  expect(judge('Time', '3×', readings).map(({ measured, verdict }) => `${measured}: ${verdict}`)).toEqual([
    '2.00× to 9.00×: missed on b',
    '4.00×: met',
    '–: no peer was run',
  ]);
});

test('a lead is over the best peer on each page, and one page behind misses the target', () => {
  const [ours, a, b] = [{ kind: 'ours' }, { kind: 'peer' }, { kind: 'peer' }] as [Tool, Tool, Tool];
  const row = (group: string, ...times: number[]) => ({
    page: { name: '', group },
    costs: new Map([ours, a, b].map((tool, index) => [tool, { ms: times[index]!, cpuMs: NaN }])),
  });
  const rows = [row('tuned', 10, 5, 90), row('tuned', 10, 90, 40), row('held-out', 10, 50, 60)];
  expect(judgeLeads('Step', rows, ours, 3).map(({ measured, verdict }) => `${measured}: ${verdict}`)).toEqual(
    ['4.00× (0.50× to 5.00×): missed, ahead on 2 of 3', '5.00× (5.00× to 5.00×): met, ahead on 1 of 1'],
  );
});
