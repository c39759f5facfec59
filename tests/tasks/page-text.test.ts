import { expect, test } from 'vitest';
import { mentions } from '../../src/base/text.js';

test.each([
  ['Total: $1', 'Total: $1,299', 'Total:\n$1.'],
  ['Total: 1', 'Total: 1\u00a0299 ₽', 'Total: 1\n299 sold'],
  ['5 kg', '2.5 kg', 'Net 5kg'],
  ['5 kg', '-5 kg', 'Rice - 5 kg'],
  ['2 cups', '1/2 cups', '(2 cups)'],
  ['10', '10²', '10%'],
  ['12', '12:30', 'Seats:12'],
  ['1件商品', '11件商品', '购物车里有 1 件商品。'],
  ['активен', 'неактивен', 'Статус: АКТИВЕН'],
  ['京都', '東京都', '京都に行く'],
  ['已取消', '未取消', '您的订单-已取消'],
  ['actif', 'réactif', 'Statut:Actif'],
  ['active', 'non-active', 'Saved—active'],
  ['فعال', 'الفعالية', 'الحساب فعال'],
  ['3 items', '١٣ items', '٣ items'],
  ["Ann's Cafe", "Joann's Cafe", 'ANN’S\u00a0CAFE'],
  ['Größe', 'Übergröße', 'GRÖSSE'],
  ['now here', 'nowhere', 'now\n here'],
])('%s is not in %j, and is in %j', (words, wrong, right) => {
  expect([mentions(wrong, words), mentions(right, words)]).toEqual([false, true]);
});
