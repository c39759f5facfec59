// Makes one snapshot: reads each frame of a tab, puts child frames in their places, and numbers the controls.
import type { CDPSession } from 'playwright';
import { within } from '../timeouts.js';
import {
  type ChildFrame,
  type FrameCapture,
  type FrameControl,
  type FrameView,
  type GroupEdge,
  LIMITS,
  PIERCE,
} from './frame-types.js';
import { textOf } from './content.js';
import { boxInParent } from './placement.js';
import { readFrame } from './read-frame.js';
import type { Anchors, Block, Control, Detail, Item, Scope, Snapshot, TextItem } from '../snapshot-types.js';
import type { World, Worlds } from '../world.js';

/** An observed element, and the frame element that its document is in. */
export interface Binding {
  world: World;
  key: number;
  owner?: Binding;
}

type BoundControl = FrameControl & { binding: Binding; node: string };
/** An item of a frame whose child frames have been read and put in their places. */
type JoinedItem = TextItem | GroupEdge | BoundControl;
type JoinedFrame = Omit<FrameCapture, 'items'> & { items: JoinedItem[] };

/** Sorts a run of items into blocks. */
class BlockBuilder {
  readonly blocks: Block[] = [];
  private readonly open: Omit<Block, 'items'>[] = [{ groups: [] }];
  private current?: Block;
  private groups = 0;

  add(item: Item): void {
    if (!this.current) this.blocks.push((this.current = { items: [], ...this.open.at(-1)! }));
    this.current.items.push(item);
  }

  cross(edge: GroupEdge): void {
    this.current = undefined;
    if (edge.kind === 'close') return void this.open.pop();
    const { groups, row } = this.open.at(-1)!;
    const id = ++this.groups;
    this.open.push({ groups: [...groups, id], row: edge.isRow ? id : row });
  }
}

/** Puts a child frame's control in its parent's terms. */
function moveToParent(control: FrameControl, { placement, selector, inherited }: ChildFrame): void {
  control.box = boxInParent(control.box, placement);
  if (selector) control.selector = `${selector}${PIERCE}${control.selector}`;
  if (!inherited) return;
  control.anchor?.frames.push(inherited.node);
  control.anchor?.contexts.push(...inherited.contexts);
}

export class Capture {
  /** The world of each frame that has been read. */
  readonly worldsRead: World[] = [];
  private frames = 0;

  constructor(
    private readonly worlds: Worlds,
    private readonly bindings: WeakMap<Control, Binding>,
  ) {}

  async take(frameId: string, session: CDPSession, scope: Scope, details: Detail[]): Promise<Snapshot> {
    const top = await this.read(frameId, session, { scope, details, coveredAreas: [], inert: false });
    const { url, viewport, more, hasUnreadable, cuts } = top;
    const controls: Control[] = [];
    const nodes: string[] = [];
    const builder = new BlockBuilder();
    const listed: Anchors['listed'] = [];
    const number = ({ key, binding, node, anchor, ...rest }: BoundControl, id: number): Control => {
      // A phone's screen may be away from the corner of the window.
      const box = { ...rest.box, x: rest.box.x - viewport.x, y: rest.box.y - viewport.y };
      const control = { id, ...rest, box };
      this.bindings.set(control, binding);
      if (!anchor?.coveredBy) nodes.push(node);
      if (anchor) listed.push({ ...anchor, control });
      return control;
    };
    const covered: BoundControl[] = [];
    let [characters, lines] = [0, 0];
    for (const item of top.items) {
      if (item.kind === 'open' || item.kind === 'close') builder.cross(item);
      else if (!item.kind && item.anchor?.coveredBy) covered.push(item);
      else {
        characters += item.kind ? textOf(item).length : item.name.length + (item.value?.length ?? 0);
        if (characters > LIMITS.characters || controls.length === LIMITS.controls) {
          // The blank lines between blocks count.
          const shown = lines + builder.blocks.length - 1;
          cuts.push(`everything after ${controls.length} controls and ${shown} lines`);
          break;
        }
        if (!item.kind) controls.push(number(item, controls.length + 1));
        builder.add(item.kind ? item : controls.at(-1)!);
        lines++;
      }
    }
    covered.forEach((control, index) => number(control, controls.length + index + 1));
    const anchors = top.anchors && { anchors: { ...top.anchors, listed } };
    const size = { width: viewport.width, height: viewport.height };
    const cut = cuts.length > 0 ? { cut: `Left out: ${[...new Set(cuts)].join('; ')}.` } : {};
    return {
      url,
      scope,
      viewport: size,
      more,
      controls,
      nodes,
      blocks: builder.blocks,
      hasUnreadable,
      ...cut,
      ...anchors,
    };
  }

  private async read(
    frameId: string,
    near: CDPSession,
    view: FrameView,
    owner?: Binding,
  ): Promise<JoinedFrame> {
    const { world, frameIds, ...frame } = await this.worlds.use(frameId, near, async (world) => ({
      world,
      ...(await within(owner ? LIMITS.frameMs : LIMITS.pageMs, readFrame(world, view))),
    }));
    this.worldsRead.push(world);
    const children = new Map<number, JoinedItem[]>();
    const reads = frame.items.filter((item) => item.kind === 'frame');
    await Promise.all(
      reads.map(async (element) => {
        const { key, view } = element;
        const id = frameIds.get(key);
        if (!id) return;
        if (++this.frames > LIMITS.frames)
          return void frame.cuts.push(`frames after the first ${LIMITS.frames}`);
        try {
          const child = await within(
            LIMITS.frameMs,
            this.read(id, world.session, view, { world, key, owner }),
          );
          for (const item of child.items) if (!item.kind) moveToParent(item, element);
          if (frame.anchors) Object.assign(frame.anchors.elsewhere, child.anchors?.elsewhere);
          children.set(key, [{ kind: 'open', isRow: false }, ...child.items, { kind: 'close' }]);
          frame.hasUnreadable ||= child.hasUnreadable;
          frame.cuts.push(...child.cuts);
        } catch {
          frame.cuts.push('a frame that did not answer');
        }
      }),
    );
    const items = frame.items.flatMap((item): JoinedItem | JoinedItem[] => {
      if (item.kind === 'frame') return children.get(item.key) ?? [];
      return item.kind
        ? item
        : Object.assign(item, {
            node: `${frame.document}:${item.key}`,
            binding: { world, key: item.key, owner },
          });
    });
    return { ...frame, items };
  }
}
