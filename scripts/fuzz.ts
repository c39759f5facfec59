// A long run of the reply parser's properties, then a search for input that is slow to parse.
// Usage: npm run fuzz -- [CASES] [SEED]
import fc from 'fast-check';
import { parse, PIECES, properties } from './reply-properties.js';

const [numRuns = 100_000, seed = Date.now() % 2 ** 31] = process.argv.slice(2).map(Number);
console.log(`${numRuns} cases a property, seed ${seed}`);
for (const [name, property] of Object.entries(properties)) {
  fc.assert(property, { numRuns, seed });
  console.log(`ok: ${name}`);
}

const LENGTH = 100_000;
const piece = fc.constantFrom(...PIECES);
const floods = fc.sample(
  fc.tuple(fc.option(piece, { nil: '' }), fc.array(piece, { minLength: 1, maxLength: 3 })),
  {
    numRuns: Math.ceil(numRuns / 50),
    seed,
  },
);
const timings = floods.map(([head, pieces]) => {
  const unit = pieces.join('');
  const started = performance.now();
  parse(head + unit.repeat(LENGTH / unit.length));
  return { head, repeated: unit, ms: Math.round(performance.now() - started) };
});
console.log(`The slowest of ${floods.length} repetitive replies of ${LENGTH} characters:`);
console.table(timings.sort((a, b) => b.ms - a.ms).slice(0, 5));
