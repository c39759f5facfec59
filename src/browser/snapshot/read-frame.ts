import { type FrameCapture, type FrameView, LIMITS, type ListenerKind } from './frame-types.js';
import type { NodeDescription, Serialised, World } from '../world.js';

/** With `drop`, an empty drop zone gets a number that a drag can name. */
const EVENTS: Record<ListenerKind, string[]> = {
  click: ['drop', 'click', 'dblclick', 'contextmenu', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'],
  hover: ['mouseover', 'mouseenter', 'pointerover', 'pointerenter'],
  wheel: ['wheel', 'mousewheel'],
};
const KINDS = Object.keys(EVENTS) as ListenerKind[];

/** Tells the in-page code which nodes have listeners, which no script can ask. */
async function syncListeners(world: World): Promise<{ isComplete: boolean; isSame: boolean }> {
  const { listeners } = await world.session.send('DOMDebugger.getEventListeners', {
    objectId: world.documentId,
    depth: -1,
    pierce: true,
  });
  let isComplete = true;
  const updates = KINDS.flatMap((kind) => {
    const all = new Set(
      listeners.filter(({ type }) => EVENTS[kind].includes(type)).map((on) => on.backendNodeId!),
    );
    const [before, now] = [world.listening[kind], new Set([...all].slice(0, LIMITS.listeners))];
    world.listening[kind] = now;
    isComplete &&= all.size === now.size;
    return [
      { kind, listens: true, nodes: [...now].filter((node) => !before.has(node)) },
      { kind, listens: false, nodes: [...before].filter((node) => !now.has(node)) },
    ];
  });
  await Promise.all(
    updates.map(({ kind, listens, nodes }) => world.passNodes('setListening', nodes, kind, listens)),
  );
  return { isComplete, isSame: updates.every(({ nodes }) => nodes.length === 0) };
}

/**
 * Walks a frame with its listeners known. They seldom change unless elements are added, so the walk is sent together
 * with the request for them, and the page declines it if there are new elements.
 */
async function captureWithListeners(
  world: World,
  view: FrameView,
): Promise<[Serialised[], hasAllListeners: boolean]> {
  const [early, { isSame, isComplete }] = await Promise.all([
    world.describe('captureUnlessGrown', view),
    syncListeners(world),
  ]);
  const described = early.length > 0 && isSame ? early : await world.describe('captureUnlessGrown', view);
  if (described.length > 0) return [described, isComplete];
  // The page added elements while its listeners were being listed. It may never stop, so this is the last try.
  const latest = await syncListeners(world);
  return [await world.describe('capture', view), latest.isComplete];
}

function descriptionsOf(nodes: Serialised[]): (NodeDescription | undefined)[] {
  return nodes.map((node) => node.value as NodeDescription | undefined);
}

/** Searching the markup is cheaper than describing hundreds of possible hosts. */
async function describeManyHosts(world: World): Promise<Serialised[]> {
  const { outerHTML } = await world.session.send('DOM.getOuterHTML', {
    objectId: world.documentId,
    includeShadowDOM: true,
  });
  return outerHTML.includes('shadowrootmode="closed"') ? world.describe('possibleHosts') : [];
}

/** Walks one frame. `frameIds` has the id of each child frame, by its key. */
export async function readFrame(
  world: World,
  view: FrameView,
): Promise<FrameCapture & { frameIds: Map<number, string | undefined> }> {
  const [first, hasAllListeners] = await captureWithListeners(world, view);
  for (let round = 1; ; round++) {
    const described = round === 1 ? first : await world.describe('capture', view);
    const [json, keys, frames, few] = described.map(({ value }) => value) as [
      string,
      Serialised[],
      Serialised[],
      Serialised[] | undefined,
    ];
    const hosts = descriptionsOf(few ?? (await describeManyHosts(world)));
    const roots = hosts.flatMap((host) => host?.shadowRoot?.value?.backendNodeId ?? []);
    await world.passNodes('addRoots', roots);
    if (roots.length > 0 && round < LIMITS.closedRoots) continue;

    const capture = JSON.parse(json) as FrameCapture;
    if (roots.length > 0) capture.cuts.push('the innermost closed shadow roots');
    if (!hasAllListeners) capture.cuts.push(`click listeners after the first ${LIMITS.listeners}`);
    const frameIds = new Map(
      descriptionsOf(frames).map((frame, i) => [keys[i]?.value as number, frame?.frameId]),
    );
    return { ...capture, frameIds };
  }
}
