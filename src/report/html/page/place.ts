const FIELDS = ['show', 'find', 'page', 'task', 'seed', 'repeat', 'model', 'route', 'step'] as const;

/** Where the reader is. It lives in the address's fragment, so every view has a link and Back works. */
export type Place = Partial<Record<(typeof FIELDS)[number], string | undefined>>;

export function currentPlace(): Place {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function linkTo(place: Place): string {
  const pairs = FIELDS.flatMap((field) => (place[field] ? [[field, place[field]]] : []));
  // A bare "#" would scroll to the top.
  return `#${new URLSearchParams(pairs).toString() || 'show=all'}`;
}

/** The grid's part of a place, which stays while tasks are opened and closed. */
export function gridPlace({ show, find, page }: Place): Place {
  return { show, find, page };
}

/** Moves without adding to the history. */
export function replacePlace(place: Place): void {
  location.replace(linkTo(place));
}
