import { NEEDS_MODEL } from '../format.js';
import { plainLine } from '../../base/plain-text.js';
import type { Table } from '../tables/tables.js';

/** Text that stays text, on one line. */
export function markdownText(text: string): string {
  return plainLine(text)
    .trim()
    .replace(/[\\`*_[\]<>|~&$#]/g, '\\$&');
}

export function markdownList(sentences: readonly string[]): string {
  return sentences.map((sentence) => `- ${markdownText(sentence)}`).join('\n');
}

/** Empty when the table has no rows. */
export function markdownTable({ title, head, rows, routesNeedModel = [] }: Table): string {
  if (rows.length === 0) return '';
  const line = (cells: string[]): string => `| ${cells.map(markdownText).join(' | ')} |`;
  const rule = line(head.map((_, index) => (index === 0 ? '---' : '---:')));
  const last = routesNeedModel.map((route) => head.map((_, index) => [route, NEEDS_MODEL][index] ?? ''));
  return [`### ${markdownText(title)}`, '', line(head), rule, ...[...rows, ...last].map(line)].join('\n');
}

export function markdownDocument(parts: readonly (string | null)[]): string {
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
