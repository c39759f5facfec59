// A table is defined once, as data, and then drawn for the terminal, Markdown or HTML.

/**
 * Strings are raw text, which each medium escapes. `Markup` is what else a cell may hold: nothing, except in HTML.
 * The first column names the row, and a line break in `head` is a good place to wrap.
 */
export interface Table<Markup = never> {
  title: string;
  head: (string | Markup)[];
  rows: (string | Markup)[][];
  /** Each gets a last row that says "needs a real model" in place of figures. */
  routesNeedModel?: string[];
  /** An explanation, for a medium that has room for one. */
  note?: string;
}

/** One column of a table: its heading, and what it shows of a row. */
export type TableField<Row, Markup = never> = [head: string | Markup, cell: (row: Row) => string | Markup];

/** A table with a row for each item. Fields that are `false` are left out. */
export function tableOf<Row, Markup = never>(
  title: string,
  items: readonly Row[],
  fields: (TableField<Row, NoInfer<Markup>> | false)[],
): Table<Markup> {
  const shown = fields.filter((field) => field !== false);
  return {
    title,
    head: shown.map(([head]) => head),
    rows: items.map((item) => shown.map(([, cell]) => cell(item))),
  };
}
