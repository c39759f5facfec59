// The entry point of the script that runs in each frame's isolated world. Node calls the functions of `api` by name.
import { intersect } from '../../base/geometry.js';
import { isField } from '../snapshot/content.js';
import type { FrameCapture, FrameItem, FrameView, ListenerKind } from '../snapshot/frame-types.js';
import { aim, aimThrough, elementAt, lastLocated, painted, reveal, clickReceiversOf } from './input/aim.js';
import { drawnText, pointsOnText, revealText } from './input/drawn-text.js';
import { addAnchors } from './identity/anchors.js';
import {
  hasChanged,
  stopWatching,
  stopWatchingGrowth,
  takeHasGrown,
  watchForChange,
} from './change-watch.js';
import { hasMore } from './boxes.js';
import { viewportBox } from './viewport.js';
import { Composer } from './snapshot/compose.js';
import { Occlusion } from './snapshot/occlusion.js';
import { addRoots, closedRoots } from './flat-tree.js';
import { hitAt } from './hit-test.js';
import { focusedElement } from './input/element-intent.js';
import * as builtInInput from './input/index.js';
import { documentName, elementKey, hoverListening, listening, lookUp, wheelListening } from './registry.js';
import { dropPickers, releasePicker } from './input/select-picker.js';
import { addSelectors, fitsOf, pathOf } from './identity/selectors.js';
import { Walk } from './snapshot/walk.js';

/** Up to this many possible hosts of closed shadow roots are returned with a capture. Describing more would be slow. */
const FEW_HOSTS = 250;
let hosts: Element[] = [];

/** The capture as JSON, the keys and elements of its child frames, and the possible hosts if they are few. */
function capture(view: FrameView): [string, number[], Element[], Element[] | undefined] {
  releasePicker();
  const walk = new Walk(view);
  const root = walk.run();
  const composer = new Composer(new Occlusion(walk.layers, walk.hasModal, view), view);
  const items: FrameItem[] = root ? composer.compose(root) : [];
  const { more } = walk;
  const viewport = viewportBox();
  const box = view.window && intersect(viewport, view.window);
  if (box && root && hasMore(more) && !view.inert) {
    items.unshift({ key: elementKey(root.element), role: 'pane', name: '', box, more });
  }
  const hasUnreadable = walk.hasUnreadable || composer.hasUnreadable;
  const result: FrameCapture = {
    url: location.href,
    document: documentName,
    viewport,
    more,
    items,
    hasUnreadable,
    cuts: [...walk.cuts],
  };
  if (view.details.includes('selectors')) addSelectors(items);
  if (view.details.includes('anchors')) result.anchors = addAnchors(items, composer, walk.layers, view);
  const fields = [...composer.offered.keys()].filter(isField).map(({ element }) => element);
  watchForChange(walk.shadowRoots, fields);
  hosts = [...walk.hosts.elements];
  const { frames } = composer;
  return [
    JSON.stringify(result),
    frames.map(elementKey),
    frames,
    hosts.length > FEW_HOSTS ? undefined : hosts,
  ];
}

const inputFunctions: Record<string, unknown> = { ...builtInInput };

async function run(
  key: number,
  name: string,
  args: unknown[],
  isAtPoint: boolean,
): Promise<{ result: unknown } | 'gone'> {
  // An editor may have redrawn the line at a point in the moment since it was located.
  const element = lookUp(key)?.element ?? (isAtPoint ? hitAt(lastLocated) : undefined);
  const inputFunction = inputFunctions[name] as (element: Element, ...args: unknown[]) => unknown;
  return element ? { result: await inputFunction(element, ...args) } : 'gone';
}

const api = {
  capture,
  captureUnlessGrown: (view: FrameView): ReturnType<typeof capture> | [] =>
    takeHasGrown() ? [] : capture(view),
  possibleHosts: (): Element[] => hosts,
  addRoots,
  hasChanged,
  /** Undoes all that observing left in the page. */
  release(): void {
    dropPickers();
    stopWatching();
    stopWatchingGrowth();
  },
  setListening(kind: ListenerKind, listens: boolean, ...nodes: Node[]): void {
    const set = { click: listening, hover: hoverListening, wheel: wheelListening }[kind];
    for (const node of nodes) set[listens ? 'add' : 'delete'](node);
  },
  aim,
  aimThrough,
  reveal,
  painted,
  drawnText,
  pointsOnText,
  revealText,
  isHovered: (): boolean => document.querySelector(':root:hover') !== null,
  elementAt,
  focusedElement,
  takersOf: clickReceiversOf,
  run,
  addInputFunctions: (more: object): void => void Object.assign(inputFunctions, more),
  closedRoots,
  listening,
  fitsOf,
  pathOf,
};

export type ObserverApi = typeof api;

Object.assign(globalThis, { routebench: api });
