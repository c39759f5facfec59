import type { CDPSession, Frame, Page } from 'playwright';
import { messageOf } from '../base/errors.js';
import { isDocumentGone, World } from './world.js';

const ATTEMPTS = 4;

/** Finds and keeps the world of each frame of a tab, whichever process the frame is in. */
export class Worlds {
  private readonly worlds = new Map<string, Promise<World>>();
  /** Frames in another process than their parent's have a session of their own. */
  private readonly sessions = new Map<Frame, Promise<{ id: string; session: CDPSession } | undefined>>();

  constructor(private readonly page: Page) {}

  /** Does `work` in the frame's current document, starting again if that is replaced meanwhile. */
  async use<T>(frameId: string, near: CDPSession, work: (world: World) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      const world = this.worlds.get(frameId) ?? this.create(frameId, near);
      this.worlds.set(frameId, world);
      try {
        return await work(await world);
      } catch (error) {
        if (this.worlds.get(frameId) === world) this.worlds.delete(frameId);
        const moved = isDocumentGone(error) || (/closed/.test(messageOf(error)) && !this.page.isClosed());
        if (!moved || attempt === ATTEMPTS) throw error;
      }
    }
  }

  /** Lets go of the other processes' sessions. A hung one never answers, so none is waited for. */
  close(): void {
    for (const own of this.sessions.values()) own.then((found) => found?.session.detach()).catch(() => {});
    this.sessions.clear();
    this.worlds.clear();
  }

  private async create(frameId: string, near: CDPSession): Promise<World> {
    try {
      return await World.create(near, frameId);
    } catch (error) {
      const children = this.page.frames().filter((frame) => frame.parentFrame());
      const own = (await Promise.all(children.map((frame) => this.sessionOf(frame)))).find(
        (found) => found?.id === frameId,
      );
      if (!own) throw error;
      return World.create(own.session, frameId);
    }
  }

  private sessionOf(frame: Frame): Promise<{ id: string; session: CDPSession } | undefined> {
    const own = this.sessions.get(frame) ?? this.open(frame);
    this.sessions.set(frame, own);
    return own;
  }

  private async open(frame: Frame): Promise<{ id: string; session: CDPSession } | undefined> {
    try {
      const session = await this.page.context().newCDPSession(frame);
      session.on('close', () => this.sessions.delete(frame));
      return { id: await frameIdOf(session), session };
    } catch {
      // The frame shares its parent's process, for now.
      this.sessions.delete(frame);
      return undefined;
    }
  }
}

/** A target's id is that of its root frame, and the browser gives it even while the page hangs. */
export async function frameIdOf(session: CDPSession): Promise<string> {
  return (await session.send('Target.getTargetInfo')).targetInfo.targetId;
}
