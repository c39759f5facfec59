import type { ColumnName } from '../../analysis/columns.js';

const FIELDS = ['show', 'find', 'page', 'task', 'seed', 'repeat', 'model', 'route', 'step'] as const;

/** What the page shows: the filter, and any open episode. It lives in the address's fragment, so every view has a link and Back works. */
export type ViewState = Partial<Record<(typeof FIELDS)[number], string | undefined>>;

export function currentState(): ViewState {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function linkTo(state: ViewState): string {
  const pairs = FIELDS.flatMap((field) => (state[field] ? [[field, state[field]]] : []));
  // A bare "#" would scroll to the top.
  return `#${new URLSearchParams(pairs).toString() || 'show=all'}`;
}

/** The grid's part of the state, which stays while tasks are opened and closed. */
export function gridState({ show, find, page }: ViewState): ViewState {
  return { show, find, page };
}

/** Whether the address names this column. Without a model, it means the run's first. */
export function namesColumn(state: ViewState, column: ColumnName, columns: ColumnName[]): boolean {
  return column.route === state.route && column.model === (state.model ?? columns[0]?.model);
}

/** Moves without adding to the history. */
export function replaceState(state: ViewState): void {
  location.replace(linkTo(state));
}
