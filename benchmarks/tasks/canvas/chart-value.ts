import { answered, defineTask, did, number } from '../../../src/tasks/index.js';

const PRODUCTS = ['Kettles', 'Toasters', 'Blenders', 'Heaters', 'Speakers', 'Cameras'];
const MONTHS = ['January', 'February', 'March', 'April', 'May', 'June'];

export default defineTask({
  id: 'chart-value',
  category: 'canvas',
  source: import.meta.url,
  pages: 'charts',
  about: 'Read the value written above one bar of a chart on a canvas.',
  visual: true,
  goal: 'How many {product} were sold in {month}? Answer with the number only.',
  setup(random) {
    const charts = random
      .sample(PRODUCTS, 4)
      .map((product) => ({ product, bars: MONTHS.map((label) => ({ label, value: random.int(220, 989) })) }));
    const { product, bars } = random.pick(charts.slice(1));
    const { label, value } = random.pick(bars);
    return {
      params: { product, month: label },
      data: { title: 'Units sold by month', showValues: true, charts },
      checks: [answered(number(value, ['units', product])), did('view', { product })],
    };
  },
  solution: [{ click: { text: '{product}' } }, { answer: { aboveBar: '{month}' } }],
});
