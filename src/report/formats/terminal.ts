import { plainLine } from '../../base/plain-text.js';
import type { Analysis } from '../analysis/analysis.js';
import { matchupTable, savingSentences } from '../tables/comparison-tables.js';
import {
  aimTable,
  categoryTable,
  type CellStyle,
  costTable,
  latencyTable,
  lenientTable,
  successTable,
  TEXT_CELLS,
} from '../tables/route-tables.js';
import { scopedHeadline, shownVerdicts } from '../tables/verdicts.js';
import { blocks, paragraph, terminalTable } from './terminal-layout.js';

/** The Markdown summary starts with the same ones. */
export const MAIN_TABLES = [
  successTable,
  lenientTable,
  costTable,
  latencyTable,
  aimTable,
  categoryTable,
  matchupTable,
];

/** The run at a glance, within the terminal's width but for a command, with no line break at the end. */
export function renderTerminal(analysis: Analysis): string {
  const { title, meaning, columns, warnings, hybrids } = analysis;
  // Model names can be long, so tables use their numbers in a key.
  const models = [...new Set(columns.map(({ model }) => model))];
  const key = models.length > 1 ? models.map((model, index) => paragraph(model, `#${index + 1} `)) : [];
  const style: CellStyle = {
    ...TEXT_CELLS,
    name: ({ route, model }) => (key.length > 0 ? `${route} #${models.indexOf(model) + 1}` : route),
  };
  return blocks(
    [paragraph(title), ...key],
    ...MAIN_TABLES.map((table) => terminalTable(table(analysis, style))),
    warnings.map((warning) => paragraph(warning, '! ')),
    hybrids
      .filter(({ route }) => hybrids.length === 1 || route === 'hybrid')
      .flatMap(savingSentences)
      .map((sentence) => paragraph(sentence)),
    paragraph(meaning ?? ''),
    ...shownVerdicts(analysis).map((verdict) =>
      [
        ...[scopedHeadline(verdict), verdict.atVolume, verdict.reasons.join(' ')].map((text) =>
          paragraph(text),
        ),
        // The command is not wrapped, so that it can be copied.
        plainLine(verdict.command ?? ''),
      ].filter(Boolean),
    ),
  );
}
