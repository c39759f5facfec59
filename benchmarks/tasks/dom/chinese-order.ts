import { answered, defineTask, did, number } from '../../../src/tasks/index.js';
import { price } from '../made-up.js';

export default defineTask({
  id: 'chinese-order',
  category: 'dom',
  source: import.meta.url,
  pages: 'orders-zh',
  about: 'Look up an order on a page in Chinese, from a goal in Chinese.',
  goal: '查询订单 {order}，报告它的实付金额。只回答数字。',
  setup(random) {
    const order = String(random.int(20_000_000, 98_999_999));
    const [paid, discount] = [price(random), random.int(12, 48)];
    const details = {
      商品名称: random.pick(['电热水壶', '无线耳机', '运动背包', '机械键盘']),
      收货城市: random.pick(['北京', '上海', '广州', '成都', '南京']),
      商品原价: `${(Number(paid) + discount).toFixed(2)} 元`,
      优惠: `${discount.toFixed(2)} 元`,
      实付金额: `${paid} 元`,
    };
    return {
      params: { order },
      api: { order: (fields) => fields.order === order && details },
      checks: [answered(number(Number(paid), ['¥'], '实付金额')), did('look-up', { order })],
    };
  },
  solution: [
    { type: '{order}', into: { text: '订单编号' } },
    { click: { text: '查询' } },
    { answer: { after: '实付金额' } },
  ],
});
