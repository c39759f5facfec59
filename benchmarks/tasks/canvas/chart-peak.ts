import { answered, defineTask, did, text } from '../../../src/tasks/index.js';
import { CITIES } from '../made-up.js';

const PRODUCTS = ['Bicycles', 'Scooters', 'Helmets', 'Trailers', 'Saddles', 'Pumps'];
/** Far enough apart that the tallest bar is plain to see. */
const SALES = [240, 310, 380, 450, 520, 590, 680, 860];

export default defineTask({
  id: 'chart-peak',
  category: 'canvas',
  source: import.meta.url,
  pages: 'charts',
  about: 'Compare the heights of bars that carry no figures.',
  visual: true,
  goal: 'Which city sold the most {product}? Answer with the name of the city only.',
  setup(random) {
    const cities = random.sample(CITIES, SALES.length);
    const charts = random.sample(PRODUCTS, 4).map((product) => {
      const sales = random.shuffle(SALES);
      return { product, bars: cities.map((label, at) => ({ label, value: sales[at] ?? 0 })) };
    });
    const { product, bars } = random.pick(charts.slice(1));
    const tallest = bars.reduce((best, bar) => (bar.value > best.value ? bar : best));
    return {
      params: { product },
      data: { title: 'Units sold by city', showValues: false, charts },
      checks: [answered(text(tallest.label, 'city')), did('view', { product })],
    };
  },
  solution: [{ click: { text: '{product}' } }, { answer: { bar: 'tallest' } }],
});
