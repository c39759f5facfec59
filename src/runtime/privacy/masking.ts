import type { BrowserContext, Frame, Page } from 'playwright';
import { within } from '../../browser/deadline.js';
import { liveFrames } from '../../browser/settle/tracker.js';
import { messageOf } from '../../base/errors.js';
import { readBundle } from '../../base/paths.js';
import type { Reading, Veil as InPage } from './in-page/masking.js';
import type { Secrets } from './secrets.js';

const VEIL = `window[Symbol.for('routebench.veil')]`;
const FRAME_MS = 30_000;
const TRIES = 5;

interface TreeNode {
  backendNodeId: number;
  shadowRootType?: string;
  children?: TreeNode[];
  shadowRoots?: TreeNode[];
  contentDocument?: TreeNode;
}

const veils = new WeakMap<BrowserContext | Page, PageMask>();

/** Runs `read` with the masks of a page lifted, for a check. */
export function unmasked<T>(page: Page, read: () => Promise<T>): Promise<T> {
  return veils.get(page.context())?.lifted(page, read) ?? read();
}

function closedRoots({
  backendNodeId,
  shadowRootType,
  children = [],
  shadowRoots = [],
  contentDocument,
}: TreeNode): number[] {
  const below = [...children, ...shadowRoots, ...(contentDocument ? [contentDocument] : [])];
  return [...(shadowRootType === 'closed' ? [backendNodeId] : []), ...below.flatMap(closedRoots)];
}

/** No script can reach a closed shadow root that came with the markup, so the browser is asked for them. */
async function adoptClosedRoots(frame: Frame): Promise<void> {
  const session = await frame
    .page()
    .context()
    .newCDPSession(frame)
    .catch(() => undefined);
  // A frame in its parent's process has no session of its own.
  if (!session) return adoptClosedRoots(frame.parentFrame()!);
  const { root } = await session.send('DOM.getDocument', { depth: 0 });
  const { outerHTML } = await session.send('DOM.getOuterHTML', {
    nodeId: root.nodeId,
    includeShadowDOM: true,
  });
  if (frame.childFrames().length > 0 || outerHTML.includes('shadowrootmode="closed"'))
    for (const backendNodeId of closedRoots(
      (await session.send('DOM.getDocument', { depth: -1, pierce: true })).root,
    )) {
      const { objectId } = (await session.send('DOM.resolveNode', { backendNodeId })).object;
      await session.send('Runtime.callFunctionOn', {
        objectId,
        functionDeclaration: `function () { ${VEIL}?.adopt(this) }`,
      });
    }
  await session.detach();
}

/** Keeps masked parts undrawn in every document of a context, and secrets out of its screenshots. */
export class PageMask {
  private installed!: { dispose(): Promise<void> };
  private readonly pages = new Set<Page>();

  private constructor(
    private readonly script: string,
    private readonly secrets: Secrets,
  ) {}

  /** Over a single page, the tabs that it opens are veiled as they are first read. */
  static async install(over: BrowserContext | Page, mask: string[], secrets: Secrets): Promise<PageMask> {
    const settings = JSON.stringify([mask, secrets.any]);
    const veil = new PageMask(`((settings) => {${readBundle('masking')}})(${settings})`, secrets);
    veil.installed = await over.addInitScript(veil.script);
    veils.set(over, veil);
    return veil;
  }

  /** Leaves every page that was read as it would be without the veil. */
  async remove(): Promise<void> {
    await Promise.allSettled([this.installed.dispose()]);
    const frames = [...this.pages].flatMap(liveFrames);
    await Promise.allSettled(frames.map((frame) => within(FRAME_MS, frame.evaluate(`${VEIL}?.remove()`))));
  }

  /** What each frame draws and masks. It throws rather than leave a frame unveiled. */
  read(page: Page): Promise<(Reading & { frame: Frame })[]> {
    this.pages.add(page);
    return this.inFrames(page, async (frame) => {
      if (!(await frame.evaluate(`${VEIL}?.hasAllRoots`))) {
        // A frame that may run no scripts of its own was passed over as it loaded.
        await frame.evaluate(this.script);
        const isParsed = await frame.evaluate(`document.readyState !== 'loading'`);
        await adoptClosedRoots(frame);
        await frame.evaluate(`${VEIL}.hasAllRoots = ${String(isParsed)}`);
      }
      return { frame, ...(await this.call(frame, 'read')) };
    });
  }

  /** A screenshot counts only if no secret came or went while it was taken. */
  async screenshot(page: Page, take: () => Promise<Buffer>): Promise<Buffer> {
    const look = async (): Promise<{ frame: Frame; found: { start: number; end: number }[] }[]> =>
      (await this.read(page))
        .map(({ frame, drawn, breaks }) => {
          const options = [...drawn.matchAll(/\0/g)].map(({ index }) => ({ start: index, end: index + 1 }));
          return { frame, found: [...this.secrets.find(drawn, breaks), ...options] };
        })
        .filter(({ found }) => found.length > 0);
    for (let tries = 1; tries <= TRIES; tries++) {
      const before = await look();
      try {
        // A frame that has gone meanwhile cannot be covered, and the second look tells whether that matters.
        await Promise.allSettled(before.map(({ frame, found }) => this.call(frame, 'cover', found)));
        const image = await take();
        const after = await look();
        const held = await Promise.all(
          after.map(({ frame, found }) => this.call(frame, 'isCovered', found).catch(() => false)),
        );
        if (held.every(Boolean)) return image;
      } finally {
        await Promise.allSettled(before.map(({ frame }) => this.call(frame, 'uncover')));
      }
    }
    throw new Error('The page keeps redrawing a secret, so no screenshot is safe; add that part to mask.');
  }

  async lifted<T>(page: Page, read: () => Promise<T>): Promise<T> {
    await this.read(page);
    await this.inFrames(page, (frame) => this.call(frame, 'lift', true));
    try {
      return await read();
    } finally {
      await this.inFrames(page, (frame) => this.call(frame, 'lift', false));
    }
  }

  private call<Name extends 'read' | 'cover' | 'isCovered' | 'uncover' | 'lift'>(
    frame: Frame,
    name: Name,
    ...args: Parameters<InPage[Name]>
  ): Promise<ReturnType<InPage[Name]>> {
    return within(FRAME_MS, frame.evaluate(`${VEIL}.${name}(...${JSON.stringify(args)})`));
  }

  private async inFrames<T>(page: Page, work: (frame: Frame) => Promise<T>): Promise<T[]> {
    const attempt = (frame: Frame, tries: number): Promise<T[]> =>
      within(FRAME_MS, work(frame)).then(
        (result) => [result],
        (error: unknown) => {
          if (frame.isDetached() || page.isClosed()) return [];
          const selector = /'(.*)' is not a valid selector/.exec(
            messageOf(error).replace(/.*Fragment': /, ''),
          )?.[1];
          if (selector !== undefined)
            throw new Error(`mask: "${selector}" is not a CSS selector; write one such as .balance.`);
          if (tries < TRIES && /context|navigat|given id/i.test(messageOf(error)))
            return attempt(frame, tries + 1);
          throw error;
        },
      );
    return (await Promise.all(liveFrames(page).map((frame) => attempt(frame, 1)))).flat();
  }
}
