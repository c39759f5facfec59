import fc from 'fast-check';
import { expect, test } from 'vitest';
import { containsText } from '../../src/tasks/compare/text.js';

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
  ['Total: $1', 'Total: $1.05', 'Total: $1.00'],
  ['Total: €1299', 'Total: $1,299', 'Total: 1.299,00 €'],
  ['Version 1.1', 'Version 1.10', 'version 1.1.'],
  ['1200 points', '1.200 points', '1,200 points'],
  ['Due 31 Jan 2024', 'Due January 30, 2024', 'Due January 31st, 2024'],
  ['January', 'Januaryish', '31 January 2024'],
  ['Ann', 'Anna’s cart', 'Ann’s cart'],
  ['now here', 'nowhere', 'now\n here'],
])('%s is not in %j, and is in %j', (words, wrong, right) => {
  expect([containsText(wrong, words), containsText(right, words)]).toEqual([false, true]);
});

test('a price on a page matches in any notation, and no other price does', () => {
  const price = (cents, locale) =>
    (cents / 100).toLocaleString(locale, { style: 'currency', currency: 'EUR' });
  const locale = fc.constantFrom('en-US', 'en-IN', 'de-DE', 'fr-FR', 'ru-RU', 'ja-JP');
  const other = fc.constantFrom(
    (cents) => cents,
    (cents) => cents + 1,
    (cents) => cents * 10,
    (cents) => -cents,
    (cents) => Number(`1${cents}`),
    (cents) => cents * 1000 + 29_900,
  );
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e8 }), other, locale, locale, (cents, change, theirs, ours) => {
      const page = `Cart\nTotal: ${price(change(cents), theirs)}\nPay now`;
      return containsText(page, price(cents, ours)) === (change(cents) === cents);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('a word matches alone, and not with more letters joined to it', () => {
  const words = ['abcdéñö', 'абвгдеж', 'αβγδεζ', 'אבגדה', 'بتثجح', 'कखगघच', '가나다라'].map((letters) => {
    const word = fc.string({ unit: fc.constantFrom(...letters), minLength: 1 });
    return fc.tuple(word, word);
  });
  fc.assert(
    fc.property(
      fc.oneof(...words),
      ([word, more]) =>
        containsText(`(${more}, ${word.toUpperCase()})`, word) &&
        !containsText(`${more}${word} ${word}${more}`, word),
    ),
    { seed: 1 },
  );
});
