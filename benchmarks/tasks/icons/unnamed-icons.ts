import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { people } from '../made-up.js';

const SUBJECTS = [
  'Lunch on Friday',
  'Budget review',
  'Office move',
  'Team photos',
  'Contract draft',
  'Holiday plans',
  'Weekly notes',
];

export default defineTask({
  id: 'unnamed-icons',
  category: 'icons',
  source: import.meta.url,
  pages: 'inbox',
  about: 'Use icon buttons that have no name, label or tooltip.',
  visual: true,
  goal: 'Star the message from {starred} and delete the message from {deleted}. Do nothing else to any message.',
  setup(random) {
    const senders = people(random, SUBJECTS.length);
    const [starred = '', deleted = ''] = random.sample(senders, 2);
    return {
      params: { starred, deleted },
      data: {
        tools: random.shuffle(['archive', 'delete', 'print', 'reply', 'star']),
        messages: random.shuffle(SUBJECTS).map((subject, at) => ({ subject, sender: senders[at] })),
      },
      checks: [didOnly('use', { tool: 'star', sender: starred }, { tool: 'delete', sender: deleted })],
    };
  },
  solution: [
    { click: { icon: 'star', near: '{starred}' } },
    { click: { icon: 'trash-2', near: '{deleted}' } },
  ],
});
