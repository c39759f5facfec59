import type { Analysis } from '../analysis/analysis.js';
import { HEADLINE } from '../analysis/lineage.js';
import { mainTables, type NameOf } from '../tables/run-tables.js';
import { blocks, paragraph, terminalTable } from './terminal-layout.js';

/** The run at a glance, within the terminal's width, with no line break at the end. */
export function renderTerminal(analysis: Analysis): string {
  const { title, meaning, columns, warnings, hybrids, verdict } = analysis;
  // Model names can be long, so tables use their numbers in a key.
  const models = [...new Set(columns.map(({ model }) => model))];
  const key = models.length > 1 ? models.map((model, index) => paragraph(model, `#${index + 1} `)) : [];
  const nameOf: NameOf = ({ route, model }) =>
    key.length > 0 ? `${route} #${models.indexOf(model) + 1}` : route;
  return blocks(
    [paragraph(title), ...key],
    ...mainTables(analysis, nameOf).map((part) =>
      typeof part === 'string' ? paragraph(part) : terminalTable(part),
    ),
    warnings.map((warning) => paragraph(warning, '! ')),
    hybrids.flatMap(({ route, againstVision, sentences: [saving = ''] }) =>
      againstVision && (hybrids.length === 1 || route === HEADLINE.hybrid) ? paragraph(saving) : [],
    ),
    paragraph(meaning ?? ''),
    [paragraph(verdict.headline), paragraph(verdict.reasons.join(' '))].filter(Boolean),
  );
}
