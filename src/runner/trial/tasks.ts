// The two errands on which a route is tried. Any route that the mock can read does them in a few steps.
import { pathToFileURL } from 'node:url';
import { text } from '../../tasks/answers.js';
import { answered, didOnly } from '../../tasks/checks.js';
import { defineTask } from '../../tasks/define.js';
import { sourceOf } from '../../tasks/fingerprint.js';
import type { Task } from '../../tasks/task.js';

const WORDS = ['maple', 'cedar', 'harbor', 'meadow'];

function errand(id: string, drawn: boolean): Task {
  return defineTask({
    id,
    category: 'trial',
    about: 'Reading, typing, choosing and clicking',
    source: import.meta.url,
    pages: new URL('page', pathToFileURL(sourceOf(import.meta.url))),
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

export const written: Task = errand('trial-written', false);
/** Its values and the words on its buttons are pictures. */
export const drawn: Task = errand('trial-drawn', true);
