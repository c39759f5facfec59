import type { CDPSession } from 'playwright';
import { within } from './deadline.js';
import { type FrameCapture, type FrameControl, type FrameView, LIMITS } from './frame-types.js';
import { boxInParent } from './placement.js';
import { readFrame } from './read-frame.js';
import type { Control, Scope, Snapshot } from './snapshot-types.js';
import type { World } from './world.js';
import type { Worlds } from './worlds.js';

/** An observed element, and the frame element that its document is in. */
export interface Binding {
  world: World;
  key: number;
  owner?: Binding;
}

type Line = string | (FrameControl & { binding: Binding });
type Joined = Omit<FrameCapture, 'lines'> & { lines: Line[] };

/** One snapshot in the making: reads a tab's frames and joins them in reading order. */
export class Capture {
  private frames = 0;

  constructor(
    private readonly worlds: Worlds,
    private readonly bindings: WeakMap<Control, Binding>,
  ) {}

  async take(frameId: string, session: CDPSession, scope: Scope): Promise<Snapshot> {
    const top = await this.read(frameId, session, { scope, holes: [], inert: false });
    const { url, viewport, more, hasUnreadable, cuts } = top;
    const controls: Control[] = [];
    const lines: Snapshot['lines'] = [];
    let characters = 0;
    for (const line of top.lines) {
      characters += typeof line === 'string' ? line.length : line.name.length + (line.value?.length ?? 0);
      if (characters > LIMITS.characters || controls.length === LIMITS.controls) {
        cuts.push(`everything after ${controls.length} controls and ${lines.length} lines`);
        break;
      }
      if (typeof line !== 'string') {
        const { key, binding, ...rest } = line;
        const control = { id: controls.length + 1, ...rest };
        this.bindings.set(control, { ...binding, key });
        controls.push(control);
        lines.push(control);
      } else if (line || lines.at(-1)) lines.push(line);
    }
    if (lines.at(-1) === '') lines.pop();
    const size = { width: viewport.width, height: viewport.height };
    const cut = cuts.length > 0 ? { cut: `Left out: ${[...new Set(cuts)].join('; ')}.` } : {};
    return { url, viewport: size, more, controls, lines, hasUnreadable, ...cut };
  }

  private async read(frameId: string, near: CDPSession, view: FrameView, owner?: Binding): Promise<Joined> {
    const { world, frameIds, ...frame } = await this.worlds.use(frameId, near, async (world) => ({
      world,
      ...(await within(owner ? LIMITS.frameMs : LIMITS.pageMs, readFrame(world, view))),
    }));
    const children = new Map<number, Line[]>();
    const reads = frame.lines.flatMap((line) => (typeof line !== 'string' && 'view' in line ? [line] : []));
    await Promise.all(
      reads.map(async ({ key, view, placement }) => {
        const id = frameIds.get(key);
        if (!id) return;
        if (++this.frames > LIMITS.frames)
          return void frame.cuts.push(`frames after the first ${LIMITS.frames}`);
        try {
          const child = await within(
            LIMITS.frameMs,
            this.read(id, world.session, view, { world, key, owner }),
          );
          for (const line of child.lines)
            if (typeof line !== 'string') line.box = boxInParent(line.box, placement);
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
