import { answered, date, defineTask, did, values, version } from '../../../src/tasks/index.js';
import { day, person, WORDS } from '../made-up.js';

const KEYWORDS = ['chart', 'parser', 'router', 'cache', 'queue', 'schema', 'stream', 'theme'];

export default defineTask({
  id: 'package-search',
  category: 'dom',
  source: import.meta.url,
  pages: 'registry',
  about: 'Search, go to page 2, open a result and report two of its facts.',
  goal: 'Search the registry for "{keyword}", go to page 2 of the results and open {name}. Report its latest version and release date, as "version, date".',
  setup(random) {
    const keyword = random.pick(KEYWORDS);
    const packages = KEYWORDS.flatMap((topic) =>
      random.sample(WORDS, topic === keyword ? 15 : 2).map((word) => ({
        name: `${word}-${topic}`,
        author: person(random),
        downloads: random.int(200, 9899),
        version: `${random.int(2, 9)}.${random.int(22, 49)}.${random.int(2, 9)}`,
        released: day(random),
      })),
    );
    const target = random.pick(packages.filter(({ name }) => name.includes(keyword)).slice(6, 12));
    return {
      params: { keyword, name: target.name },
      data: packages,
      checks: [
        answered(
          values({
            version: version(target.version, 'latest version'),
            date: date(target.released, 'release date', 'released'),
          }),
        ),
        did('search', { keyword, page: 2 }),
        did('open', { name: target.name }),
      ],
    };
  },
  solution: [
    { type: '{keyword}', into: { text: 'Keyword' } },
    { click: { text: 'Search' } },
    { click: { text: 'Next' } },
    { click: { text: '{name}' } },
    { remember: { after: 'Latest version' }, as: 'version' },
    { remember: { after: 'Release date' }, as: 'date' },
    { answer: '{version}, {date}' },
  ],
});
