// Parts of the mock's solutions that the back-office tasks share.
import type { Landmark, Solution } from '../../src/mock/solution.js';

/** Clicks the checkbox in the table's row of headings, one of which is `heading`. */
export const selectAll = (heading: string): Solution => [{ click: { role: 'checkbox', near: heading } }];

/** Ticks or unticks each row that has `landmark`. The column `idColumn` tells the rows apart. */
export const toggleRows = (landmark: Landmark, idColumn: string): Solution => [
  { remember: { rows: landmark, column: idColumn }, as: 'rows' },
  { each: '{rows}', do: [{ click: { role: 'checkbox', near: '{item}' } }] },
];
