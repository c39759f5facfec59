import { defineTask, didOnly } from '../../../src/tasks/index.js';
import { CITIES, person, WORDS } from '../made-up.js';

const LIGHTS = ['red', 'amber', 'amber', ...Array<string>(7).fill('green')];

export default defineTask({
  id: 'status-colour',
  category: 'icons',
  source: import.meta.url,
  pages: 'servers',
  about: 'Act on the one row whose status, shown only by colour, is red.',
  visual: true,
  goal: 'At the {site} site, restart the one server whose health light is red, and no other.',
  setup(random) {
    const sites = random.sample(CITIES, 4).map((city) => {
      const names = random.sample(WORDS, LIGHTS.length);
      const servers = random
        .shuffle(LIGHTS)
        .map((light, at) => ({ light, name: `${names[at]}-${random.int(22, 98)}`, owner: person(random) }));
      return { city, servers };
    });
    const { city, servers } = random.pick(sites.slice(1));
    const failing = random.pick(servers.filter(({ light }) => light === 'red'));
    return {
      params: { site: city },
      data: sites,
      checks: [didOnly('restart', { site: city, server: failing.name })],
    };
  },
  solution: [{ click: { text: '{site}' } }, { click: { text: 'Restart', near: { colour: 'red' } } }],
});
