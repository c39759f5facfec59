// The tasks on which a route is tried. Any route that the mock can read does them in a few steps.
import { pathToFileURL } from 'node:url';
import { text } from '../../tasks/compare/answers.js';
import { answered, didOnly } from '../../tasks/checks.js';
import { defineTask, type TaskDefinition } from '../../tasks/define.js';
import { sourceOf } from '../../base/fingerprint.js';
import type { Task } from '../../tasks/task.js';

const WORDS = ['maple', 'cedar', 'harbor', 'meadow'];

const TOWNS = ['Bristol', 'Dundee', 'Exeter', 'Leeds', 'Norwich', 'Oxford', 'Preston', 'Swansea'];
const TOOLS = {
  track: { text: 'Track parcel' },
  hold: { text: 'Put on hold' },
  flag: { icon: 'flag' },
  star: { icon: 'star' },
};

function on(folder: string): Pick<TaskDefinition, 'category' | 'source' | 'pages'> {
  const source = import.meta.url;
  return { category: 'trial', source, pages: new URL(folder, pathToFileURL(sourceOf(source))) };
}

function form(id: string, drawn: boolean): Task {
  return defineTask({
    id,
    ...on('form'),
    about: 'Reading, typing, choosing and clicking',
    goal: 'Hand over the parcel from the upper shelf, and report the receipt.',
    setup(random) {
      const [code, receipt] = random.sample(WORDS, 2).map((word) => `${word}-${random.int(1000, 9999)}`) as [
        string,
        string,
      ];
      const amount = `${random.int(10, 99)}.${random.int(10, 99)}`;
      return {
        data: { drawn, receipt, label: { 'Parcel number': code, Postage: amount } },
        checks: [didOnly('send', { code, amount, shelf: 'Upper', choice: 1 }), answered(text(receipt))],
      };
    },
    solution: [
      { remember: { after: 'Parcel number' }, as: 'code' },
      { remember: { after: 'Postage' }, as: 'amount' },
      { type: '{code}', into: { text: 'Collection code' } },
      { type: '{amount}', into: { text: 'Amount paid' } },
      { select: 'Upper', in: { text: 'Shelf' } },
      { click: { text: 'Hand over' } },
      { answer: { after: 'Receipt' } },
    ],
  });
}

const uses = TOWNS.map((town, row) => ({ town, tool: Object.keys(TOOLS)[row % 4] as keyof typeof TOOLS }));

/** Marks and icons that are barely legible may be read right once or twice by luck, so this task needs many readings. */
const crowded = defineTask({
  id: 'trial-crowded',
  ...on('list'),
  about: 'Links, buttons and icons among many',
  goal: 'Deal with each parcel.',
  maxSteps: 30,
  setup: () => ({ data: { towns: TOWNS }, checks: [didOnly('use', uses[0]!, ...uses.slice(1))] }),
  solution: uses.map(({ town, tool }) => ({ click: { ...TOOLS[tool], near: town } })),
});

export const written: Task = form('trial-written', false);
/** These cannot be done without an image. */
export const pictured: Task[] = [form('trial-drawn', true), crowded];
