import type { Overflow, Snapshot } from '../../browser/snapshot-types.js';

const MAX_ADDRESS = 200;

export function describeOverflow({ above, below, left, right }: Overflow): string {
  const hidden = Object.entries({ above, below, 'to the left': left, 'to the right': right })
    .filter(([, pixels]) => pixels >= 1)
    .map(([side, pixels]) => `${Math.round(pixels)} px more ${side}`);
  return hidden.join(', ') || 'all in view';
}

function describeScroll({ more, controls }: Snapshot): string {
  const isFixed = Object.values(more).every((pixels) => pixels < 1);
  return isFixed && controls.some((control) => control.more)
    ? 'the page does not scroll, but a pane in it does'
    : describeOverflow(more);
}

/** A port differs from run to run, so it never shows; a host shows only away from the one where play began. */
function describeAddress(url: string, startUrl: string): string {
  const { protocol, hostname, pathname, search, hash } = new URL(url);
  if (!protocol.startsWith('http')) return url.slice(0, MAX_ADDRESS);
  const host = hostname === new URL(startUrl).hostname ? '' : hostname;
  return `${host}${pathname}${search}${hash}`.slice(0, MAX_ADDRESS);
}

/** What every route is told alike. It holds no page text but a dialog's message. */
export function renderHeader(snapshot: Snapshot, startUrl: string, notices: string[]): string {
  return [
    `Page: ${describeAddress(snapshot.url, startUrl)}`,
    `Scroll: ${describeScroll(snapshot)}`,
    ...[...notices, ...(snapshot.cut ? [snapshot.cut] : [])].map((notice) => `Notice: ${notice}`),
  ].join('\n');
}
