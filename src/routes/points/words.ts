// The words in which descriptions and names are compared.

/** Synonyms for common icons, as pages and models name them. Each word is replaced by the first of its row. */
const ALIKE = [
  'delete trash bin 删除 垃圾桶',
  'edit pencil pen 编辑 铅笔',
  'close dismiss x × ✕ ✖ 关闭',
  'search magnifier magnifying 搜索 放大镜',
  'settings gear cog ⚙ 设置 齿轮',
  'more ellipsis dots kebab ⋮ ⋯ 更多',
  'next › » → 下一页',
  'previous prev ‹ « ← 上一页',
  'plus + 加号',
  'minus − 减号',
].map((row) => row.split(' '));
const FIRST = new Map(ALIKE.flatMap((row) => row.map((word) => [word, row[0]!])));
/** Chinese has no spaces, so but for the words above it is compared a character at a time. */
const WORD = new RegExp(
  [
    ...[...FIRST.keys()].filter((word) => /\p{Script=Han}/u.test(word)),
    String.raw`\p{Script=Han}|\p{S}|[^\s\p{P}\p{S}\p{Script=Han}]+`,
  ].join('|'),
  'gu',
);

export const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

export function wordsOf(text: string): Set<string> {
  const plain = fold(text)
    .replace(/^-$/, '−')
    .replace(/['’]s\b|(?<=\d)(?:st|nd|rd|th)\b/g, '');
  return new Set(plain.match(WORD)?.map((word) => FIRST.get(word) ?? word));
}

export const countShared = (these: Set<string>, those: Set<string>): number =>
  [...these].filter((word) => those.has(word)).length;
