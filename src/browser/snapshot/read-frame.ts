import { type FrameCapture, type FrameView, LIMITS } from './frame-types.js';
import type { NodeDescription, Serialised, World } from '../world.js';

/** With `drop`, an empty drop zone gets a number that a drag can name. */
const CLICK_EVENTS = new Set([
  'drop',
  'click',
  'dblclick',
  'mousedown',
  'mouseup',
  'pointerdown',
  'pointerup',
]);

/** Tells the in-page code which nodes have a click listener, which no script can ask. False if there are too many. */
async function syncListeners(world: World): Promise<boolean> {
  const { listeners } = await world.session.send('DOMDebugger.getEventListeners', {
    objectId: world.documentId,
    depth: -1,
    pierce: true,
  });
  const all = new Set(listeners.filter(({ type }) => CLICK_EVENTS.has(type)).map((on) => on.backendNodeId!));
  const before = world.listening;
  const now = new Set([...all].slice(0, LIMITS.listeners));
  await Promise.all([
    world.passNodes(
      'addListening',
      [...now].filter((node) => !before.has(node)),
    ),
    world.passNodes(
      'dropListening',
      [...before].filter((node) => !now.has(node)),
    ),
  ]);
  world.hasStableListeners = now.size === before.size && [...now].every((node) => before.has(node));
  world.listening = now;
  return all.size === now.size;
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
  // If the listeners did not change last time, the walk starts without waiting for them, and is redone if they have.
  const { hasStableListeners } = world;
  const [hasAllListeners, early] = await Promise.all([
    syncListeners(world),
    hasStableListeners && world.describe('capture', view),
  ]);
  for (let round = 1; ; round++) {
    const described = round === 1 && early ? early : await world.describe('capture', view);
    const [json, keys, frames, few] = described.map(({ value }) => value) as [
      string,
      Serialised[],
      Serialised[],
      Serialised[] | undefined,
    ];
    const hosts = descriptionsOf(few ?? (await describeManyHosts(world)));
    const roots = hosts.flatMap((host) => host?.shadowRoot?.value?.backendNodeId ?? []);
    await world.passNodes('addRoots', roots);
    if (
      (described === early && !world.hasStableListeners) ||
      (roots.length > 0 && round < LIMITS.closedRoots)
    )
      continue;

    const capture = JSON.parse(json) as FrameCapture;
    if (roots.length > 0) capture.cuts.push('the innermost closed shadow roots');
    if (!hasAllListeners) capture.cuts.push(`click listeners after the first ${LIMITS.listeners}`);
    const frameIds = new Map(
      descriptionsOf(frames).map((frame, i) => [keys[i]?.value as number, frame?.frameId]),
    );
    return { ...capture, frameIds };
  }
}
