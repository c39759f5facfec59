import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { answerToGoal, date, number, text, values, version } from '../../src/tasks/compare/answers.js';

const release = values({
  version: version('4.22.7', 'latest version'),
  date: date('2024-03-19', 'release date', 'released'),
});

describe.for([
  [
    'a count',
    number(7, ['kg'], 'weight'),
    [
      '7',
      ' 7.\n',
      '07',
      '7.0',
      '+7',
      '７',
      '"7"',
      '**7**',
      '7 kg',
      '7KG.',
      'Weight: 7',
      'The weight is 7 kg.',
      'The answer is 7',
    ],
    [
      '',
      '17',
      '77',
      '-7',
      '−7',
      'minus 7',
      '7.5',
      '0.7',
      '.7',
      'not 7',
      '7?',
      '7...',
      '6, 7, 8',
      '7 or 8',
      '7-8',
      'about 7',
      '>7',
      '7 lb',
      '$7',
      '7%',
      '7e0',
      'Height: 7',
      'The weight is not 7',
    ],
  ],
  [
    'a price',
    number(1042.5, ['$'], 'total'),
    [
      '1042.5',
      '$1,042.50',
      '1042.50 USD',
      'US$ 1042.50',
      '$1042.50 USD',
      '＄１０４２．５０',
      'Total: $1,042.50.',
      '**Total:** $1042.50',
    ],
    ['1042', '1042.51', '104250', '10,42.5', '€1042.50', '-$1042.50', '$-1042.50', '--1042.5'],
  ],
  [
    'a price in Chinese',
    number(88.2, ['¥'], '实付金额'),
    ['88.20元', '￥88.2', '88.20 元。', '实付金额：88.20 元', '实付金额为88.2元', '「88.20」'],
    ['不是88.20元', '大约88.2元', '88.2或99', '原价88.20'],
  ],
  [
    'a code',
    text('maple-4821', 'door code'),
    [
      'maple-4821',
      'MAPLE-4821.',
      '“maple‑4821”',
      '`maple-4821`',
      'Door code: "maple-4821".',
      'ｍａｐｌｅ－４８２１',
    ],
    [
      'maple',
      'maple-482',
      'maple-48210',
      'xmaple-4821',
      'maple-4821, cedar-2200',
      'It is not maple-4821',
      'probably maple-4821',
    ],
  ],
  [
    'text that ends in a full stop',
    text('Acme Inc.'),
    ['Acme Inc.', '"acme  inc."', 'Acme Inc'],
    ['Acme', 'Acme Inc...'],
  ],
  [
    'a version',
    version('4.20.7'),
    ['4.20.7', 'v4.20.7', 'Version 4.20.7.', 'version: v4.20.7'],
    ['4.20', '4.2.7', '14.20.7', '4.20.70', '4.20.7.1', '4.20.7-beta', '^4.20.7'],
  ],
  [
    'a date',
    date('2024-03-09'),
    [
      '2024-03-09',
      '2024/3/9',
      '9 March 2024',
      'March 9th, 2024.',
      'Mar. 9, 2024',
      '2024年3月9日',
      'Date: 2024-03-09',
    ],
    [
      '2024-09-03',
      '03/09/2024',
      '09/03/2024',
      '2024-03-19',
      '19 March 2024',
      'March 2024',
      'before 2024-03-09',
    ],
  ],
  ['a date whose day cannot be a month', date('2024-03-19'), ['19/03/2024', '3/19/2024'], ['19/03/24']],
  [
    'several values',
    release,
    [
      '4.22.7, 2024-03-19',
      '"4.22.7", "2024-03-19"',
      'v4.22.7; March 19, 2024.',
      '4.22.7 (2024-03-19)',
      '4.22.7\n2024-03-19',
      '4.22.7，2024-03-19',
      'Version 4.22.7, released on 19 March 2024',
      'date: 2024-03-19, version: 4.22.7',
      'Release date: 2024-03-19\nLatest version: 4.22.7',
      '{"version": "4.22.7", "date": "2024-03-19"}',
      'The latest version is 4.22.7 and the release date is 2024-03-19.',
    ],
    [
      '4.22.7',
      '2024-03-19',
      '4.22.7, 4.22.7',
      '4.22.7, 2024-03-18',
      '4.22.7, 2024-03-19, 2024-03-20',
      '4.22.7 or 4.22.8, 2024-03-19',
      'date: 4.22.7, version: 2024-03-19',
      '4.22.7, not 2024-03-19',
    ],
  ],
  [
    'two values of one type',
    values({ width: number(20), height: number(30) }),
    ['20, 30', 'height: 30, width: 20'],
    ['30, 20', 'height: 20, width: 30', '20, 20'],
  ],
])('%s', ([, answer, right, wrong]) => {
  test('passes in each careful form', () =>
    expect(right.filter((given) => !answer.accepts(given))).toEqual([]));
  test('fails as a hedge, denial or near miss', () => expect(wrong.filter(answer.accepts)).toEqual([]));
});

const check = (property) => fc.assert(property, { seed: 1 });
const dress = fc.constantFrom('#', '"#"', '#.', '**#**', ' #\n', 'Answer: #');

test('a dressed price passes exactly when it is the same amount', () => {
  const cents = fc.integer({ min: -1e8, max: 1e8 });
  check(
    fc.property(cents, fc.integer({ min: -2, max: 2 }), dress, (amount, off, form) => {
      const written = ((amount + off) / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD' });
      return number(amount / 100, ['$']).accepts(form.replace('#', () => written)) === (off === 0);
    }),
  );
});

test('a written date passes exactly when it is the same day', () => {
  const day = (count) => new Date(count * 86_400_000);
  const styles = fc.constantFrom('long', 'medium');
  check(
    fc.property(
      fc.nat(30_000),
      fc.constantFrom(0, 0, 1, 10, 31, 365),
      fc.constantFrom('en-US', 'en-GB', 'zh-CN'),
      styles,
      (count, off, locale, dateStyle) => {
        const written = day(count + off).toLocaleDateString(locale, { dateStyle, timeZone: 'UTC' });
        return date(day(count).toISOString().slice(0, 10)).accepts(written) === (off === 0);
      },
    ),
  );
});

test('any text passes as itself, and fails with a word before or after', () => {
  check(
    fc.property(
      fc.string({ unit: 'grapheme', minLength: 1 }),
      fc.stringMatching(/^[a-z]{1,5}$/),
      (words, extra) => {
        const { accepts } = text(words);
        return accepts(words) && !accepts(`${extra} ${words}`) && !accepts(`${words} ${extra}`);
      },
    ),
  );
});

test('a long text passes, and an endless answer fails', () => {
  expect(text('word, '.repeat(5000)).accepts('Word,'.repeat(5000))).toBe(true);
  expect(text('word '.repeat(400)).accepts('word '.repeat(400))).toBe(true);
  expect(release.accepts('4.22.7, '.repeat(100_000))).toBe(false);
});

describe("a task file's value", () => {
  const GOAL = 'How many items are in the order, and what is its total? Do not guess: about 41 or more.';
  test.each([
    [102, ['102', '१०२', '102 items', 'There are 102 items.'], ['10²', '1o2', '102k', '102¢', '102 million']],
    [
      499,
      ['₹499', 'Rs. 499', '499 rupees', '499 zł', 'CHF 499.00', '499円'],
      ['₹4,99', '₹4990', '499 or 500'],
    ],
    [
      42,
      [
        'The answer is 42!',
        '*42*',
        'The total of the order is $42.',
        'Total: 42',
        'Order $42',
        '答案是42。',
        '42%',
      ],
      ['42?', 'not 42', 'about 42', '41 or 42', '42 or more', 'Maybe: 42', 'It is not 42', '41, 42', '41 42'],
    ],
    [
      "Ann's Cafe",
      ['Ann’s Cafe', '“ANN’S  CAFE”', 'Ann\u200b’s Cafe!'],
      ['Anns Cafe', "Ann's Cafe or Bob's"],
    ],
    ['$42.50', ['42.5', '42,50 $', 'USD 42.5', '42.50 dollars'], ['€42.50', 'CA$42.50', '$4250', '$42']],
    ['USD 10', ['$10.00'], ['€10']],
    ['1,234.50', ['1234.5', '$1,234.5', '1.234,50', '1 234,5', "1'234.50"], ['1.2345', '123450', '1,234']],
    [1234, ['1,234', '1.234 €'], ['1.234', '$1.234', '12,34', '1,2,3,4']],
    ['15%', ['15 percent', '15.0 %', '15'], ['$15', '0.15']],
    ['5 kg', ['5kg', '5.0 KG'], ['5', '5 g', '2.5 kg']],
    ['Top 10', ['top 10'], ['10']],
    ['1.10', ['1.10', 'v1.10', 'Version 1.10'], ['1.1', '1.100']],
    [
      '31 Jan 2024',
      [
        '2024-01-31',
        'Wednesday, January 31st, 2024',
        '31.01.2024',
        '1/31/2024',
        '31-Jan-2024',
        '31 janvier 2024',
      ],
      [
        '30 Jan 2024',
        '31 Jan 2023',
        '31 Jul 2024',
        'Monday 31 Jan 2024',
        'by 31 Jan 2024',
        '30 or 31 Jan 2024',
      ],
    ],
    ['03/09/2024', ['03/09/2024'], ['2024-03-09', '2024-09-03']],
  ])('%s passes in other spellings, and its neighbours fail', (value, right, wrong) => {
    const { accepts } = answerToGoal(value, GOAL);
    expect(right.filter((given) => !accepts(given))).toEqual([]);
    expect(wrong.filter((given) => accepts(given))).toEqual([]);
  });

  test.each([
    [
      'How many open orders are there?',
      3,
      ['3 open orders', 'There are 3 open orders.', 'Count: 3'],
      ['3 closed orders', '13 open orders', '3 or 4 open orders'],
    ],
    ['How many entries does Ann have?', 1, ['Ann has 1 entry.'], ['Bob has 1 entry']],
    ['How many orders are not over $5?', 2, ['2 orders'], ['It is not: 2', '2 not', 'over 2', '2 orders 5']],
    [
      'What does the teapot cost, in euros or dollars?',
      '$18',
      ['The teapot costs $18.', 'The price is $18'],
      ['18 euros', 'The kettle costs $18'],
    ],
    ['When is it due?', '2024-03-09', ['It is due on March 9, 2024.'], ['It is due by March 9, 2024']],
    ['Which is a free room?', 4, ['Room 4'], ['A-4', 'A4']],
    ['Report the weight.', '5 kg', ['Weight 5 kg'], ['Weight 5']],
    ['Which is cheaper, the X 15 or the X 15 Pro?', 'X 15', ['X 15'], ['X 15 Pro']],
    ['有多少个订单？', 3, ['共3个订单'], ['3万个订单', '3个多']],
  ])('an answer to "%s" may restate it, and say nothing else', (goal, value, right, wrong) => {
    const { accepts } = answerToGoal(value, goal);
    expect(right.filter((given) => !accepts(given))).toEqual([]);
    expect(wrong.filter((given) => accepts(given))).toEqual([]);
  });

  test('a word of the goal does not stand in for a stated unit', () => {
    const { accepts } = answerToGoal(3, 'Convert the grams to kg.', ['kg']);
    expect(['3 kg', '3 grams'].map(accepts)).toEqual([true, false]);
  });

  test('an amount passes in any country’s notation exactly when it is the same, and never as one of two', () => {
    const money = fc.constantFrom(
      ...[
        ['en-US', 'USD'],
        ['en-IN', 'INR'],
        ['de-DE', 'EUR'],
        ['fr-FR', 'EUR'],
        ['de-CH', 'CHF'],
      ],
      ...[
        ['pt-BR', 'BRL'],
        ['ru-RU', 'RUB'],
        ['zh-CN', 'CNY'],
        ['sv-SE', 'SEK'],
        ['bn-BD', 'BDT'],
      ],
    );
    const author = fc.constantFrom(['en-US'], ['de-DE']);
    const cents = fc.integer({ min: -1e9, max: 1e9 });
    check(
      fc.property(
        cents,
        fc.constantFrom(0, 0, 1, -1, 100),
        author,
        money,
        dress,
        (amount, off, ours, theirs, form) => {
          const write = (value, [locale], [, currency]) =>
            (value / 100).toLocaleString(locale, { style: 'currency', currency });
          const given = write(amount + off, theirs, theirs);
          const other = write(amount + 7, theirs, theirs);
          return [amount / 100, write(amount, ours, theirs)].every((expected) => {
            const { accepts } = answerToGoal(expected, GOAL);
            const hedges = [' or ', ', ', ' ', ' / '].flatMap((join) => [
              given + join + other,
              other + join + given,
            ]);
            return (
              accepts(form.replace('#', () => given)) === (off === 0) && !hedges.some((each) => accepts(each))
            );
          });
        },
      ),
    );
  });

  test('a date passes in any language exactly when it is the same day', () => {
    const locale = fc.constantFrom(
      ...'en-US en-GB de fr es pt it nl sv pl tr ru uk el hi zh ja ko'.split(' '),
    );
    const write = (day, language, dateStyle) =>
      new Date(day * 86_400_000).toLocaleDateString(language, { dateStyle, timeZone: 'UTC' });
    const style = fc.constantFrom('long', 'medium');
    fc.assert(
      fc.property(
        fc.nat(30_000),
        fc.constantFrom(0, 0, 1, 31, 365),
        locale,
        locale,
        style,
        (day, off, ours, theirs, form) => {
          return (
            answerToGoal(write(day, ours, 'long'), GOAL).accepts(write(day + off, theirs, form)) ===
            (off === 0)
          );
        },
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});
