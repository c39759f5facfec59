import { answered, defineTask, did, text } from '../../../src/tasks/index.js';
import { code, companies, person } from '../made-up.js';

export default defineTask({
  id: 'long-field',
  category: 'pixels-lose',
  source: import.meta.url,
  pages: 'webhooks',
  about: 'Read a value that is longer than its field.',
  goal: 'Open the integration for {name} and report its full callback address. Answer with the address only.',
  setup(random) {
    const apps = companies(random, 6).map((name) => ({
      name,
      owner: person(random),
      callback: `https://hooks.example.com/partners/incoming/${code(random)}`,
    }));
    const { name, callback } = random.pick(apps);
    return {
      params: { name },
      data: apps,
      checks: [answered(text(callback, 'callback address', 'address')), did('open', { name })],
    };
  },
  solution: [{ click: { text: '{name}' } }, { answer: { after: 'Callback address' } }],
});
