import type { CDPSession } from 'playwright';
import { within } from '../deadline.js';
import {
  type ChildFrame,
  type FrameCapture,
  type FrameControl,
  type FrameView,
  LIMITS,
} from './frame-types.js';
import { boxInParent } from './placement.js';
import { readFrame } from './read-frame.js';
import { PIERCE } from './piercing.js';
import type { Anchors, Control, Detail, Scope, Snapshot } from '../snapshot-types.js';
import type { World } from '../world.js';
import type { Worlds } from '../worlds.js';

/** An observed element, and the frame element that its document is in. */
export interface Binding {
  world: World;
  key: number;
  owner?: Binding;
}

type Line = string | (FrameControl & { binding: Binding });
type Joined = Omit<FrameCapture, 'lines'> & { lines: Line[] };

/** Puts a child frame's control in its parent's terms. */
function lift(control: FrameControl, { placement, selector, inherited }: ChildFrame): void {
  control.box = boxInParent(control.box, placement);
  if (selector) control.selector = `${selector}${PIERCE}${control.selector}`;
  if (!inherited) return;
  control.anchor?.frames.push(inherited.node);
  control.anchor?.contexts.push(...inherited.contexts);
}

/** One snapshot in the making: reads a tab's frames and joins them in reading order. */
export class Capture {
  private frames = 0;

  constructor(
    private readonly worlds: Worlds,
    private readonly bindings: WeakMap<Control, Binding>,
  ) {}

  async take(frameId: string, session: CDPSession, scope: Scope, details: Detail[]): Promise<Snapshot> {
    const top = await this.read(frameId, session, { scope, details, holes: [], inert: false });
    const { url, viewport, more, hasUnreadable, cuts } = top;
    const controls: Control[] = [];
    const lines: Snapshot['lines'] = [];
    const listed: Anchors['listed'] = [];
    const number = ({ key, binding, anchor, ...rest }: Exclude<Line, string>, id: number): Control => {
      // A phone's screen may be away from the corner of the window.
      const box = { ...rest.box, x: rest.box.x - viewport.x, y: rest.box.y - viewport.y };
      const control = { id, ...rest, box };
      this.bindings.set(control, { ...binding, key });
      if (anchor) listed.push({ ...anchor, control });
      return control;
    };
    const covered: Exclude<Line, string>[] = [];
    let characters = 0;
    for (const line of top.lines) {
      if (typeof line !== 'string' && line.anchor?.coveredBy) {
        covered.push(line);
        continue;
      }
      characters += typeof line === 'string' ? line.length : line.name.length + (line.value?.length ?? 0);
      if (characters > LIMITS.characters || controls.length === LIMITS.controls) {
        cuts.push(`everything after ${controls.length} controls and ${lines.length} lines`);
        break;
      }
      if (typeof line !== 'string') {
        const control = number(line, controls.length + 1);
        controls.push(control);
        lines.push(control);
      } else if (line || lines.at(-1)) lines.push(line);
    }
    if (lines.at(-1) === '') lines.pop();
    covered.forEach((line, index) => number(line, controls.length + index + 1));
    const anchors = top.anchors && { anchors: { ...top.anchors, listed } };
    const size = { width: viewport.width, height: viewport.height };
    const cut = cuts.length > 0 ? { cut: `Left out: ${[...new Set(cuts)].join('; ')}.` } : {};
    return { url, scope, viewport: size, more, controls, lines, hasUnreadable, ...cut, ...anchors };
  }

  private async read(frameId: string, near: CDPSession, view: FrameView, owner?: Binding): Promise<Joined> {
    const { world, frameIds, ...frame } = await this.worlds.use(frameId, near, async (world) => ({
      world,
      ...(await within(owner ? LIMITS.frameMs : LIMITS.pageMs, readFrame(world, view))),
    }));
    const children = new Map<number, Line[]>();
    const reads = frame.lines.flatMap((line) => (typeof line !== 'string' && 'view' in line ? [line] : []));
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
          for (const line of child.lines) if (typeof line !== 'string') lift(line, element);
          if (frame.anchors) Object.assign(frame.anchors.elsewhere, child.anchors?.elsewhere);
          children.set(key, ['', ...child.lines, '']);
          frame.hasUnreadable ||= child.hasUnreadable;
          frame.cuts.push(...child.cuts);
        } catch {
          frame.cuts.push('a frame that did not answer');
        }
      }),
    );
    const lines = frame.lines.flatMap((line): Line | Line[] => {
      if (typeof line === 'string') return line;
      return 'view' in line
        ? (children.get(line.key) ?? [])
        : { ...line, binding: { world, key: line.key, owner } };
    });
    return { ...frame, lines };
  }
}
