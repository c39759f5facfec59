/** Raw text, for any medium. The first column names the row; a line break in `head` is a good place to wrap. */
export interface Table {
  title: string;
  head: string[];
  rows: string[][];
  /** Routes that need a real model: each gets a last row that says so in place of figures. */
  unread?: string[];
}

export type Field<T> = [head: string, cell: (row: T) => string];

/** A table with a row for each item. Fields that are `false` are left out. */
export function tableOf<T>(title: string, items: readonly T[], fields: (Field<T> | false)[]): Table {
  const shown = fields.filter((field) => field !== false);
  return {
    title,
    head: shown.map(([head]) => head),
    rows: items.map((item) => shown.map(([, cell]) => cell(item))),
  };
}
