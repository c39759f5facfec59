import { answered, defineTask, text } from '../../../src/tasks/index.js';
import { code, person } from '../made-up.js';

const TOPICS = [
  'Travel',
  'Hotel',
  'Meals',
  'Training',
  'Software',
  'Hardware',
  'Parking',
  'Postage',
  'Phone',
  'Books',
  'Gifts',
  'Furniture',
];

export default defineTask({
  id: 'long-page',
  category: 'dom',
  source: import.meta.url,
  pages: 'handbook',
  about: 'Find one fact several screens down a page of prose.',
  goal: 'Find the {topic} code in the expense policies. Answer with the code only.',
  setup(random) {
    const policies = random
      .shuffle(TOPICS)
      .map((topic) => ({ topic, owner: person(random), code: code(random) }));
    const target = random.pick(policies.slice(7));
    return {
      params: { topic: target.topic },
      data: policies,
      checks: [answered(text(target.code, 'code', `${target.topic} code`))],
    };
  },
  solution: [{ answer: { after: '{topic} code' } }],
});
