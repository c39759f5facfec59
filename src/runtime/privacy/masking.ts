// Keeps masked parts of a page undrawn, and secrets out of its screenshots. Each frame runs a `FrameMask`, and this
// file drives them all, since a secret may be spread over several frames.
import type { BrowserContext, Frame, Page } from 'playwright';
import { within } from '../../browser/timeouts.js';
import { liveFrames } from '../../browser/settle/tracker.js';
import { messageOf } from '../../base/errors.js';
import { readBundle } from '../../base/paths.js';
import { type Match, oneLine, type Span } from '../../base/redaction.js';
import type { FrameMask, FrameText } from './in-page/frame-mask.js';
import { findOnPage, PageRedactor } from './page-redactor.js';
import type { Secrets } from './secrets.js';

const FRAME_MASK = `window[Symbol.for('routebench.mask')]`;
const FRAME_MS = 30_000;
const TRIES = 5;

interface TreeNode {
  backendNodeId: number;
  shadowRootType?: string;
  children?: TreeNode[];
  shadowRoots?: TreeNode[];
  contentDocument?: TreeNode;
}

const masks = new WeakMap<BrowserContext | Page, PageMask>();

/** Runs `read` with the masks of a page off, for a check. */
export function unmasked<T>(page: Page, read: () => Promise<T>): Promise<T> {
  return masks.get(page.context())?.withoutMasks(page, read) ?? read();
}

/** The texts that the masks of a page have hidden so far. */
export const maskedTexts = (page: Page): string[] => masks.get(page.context())?.redactor().masked ?? [];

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
        functionDeclaration: `function () { ${FRAME_MASK}?.adopt(this) }`,
      });
    }
  await session.detach();
}

export class PageMask {
  private installed!: { dispose(): Promise<void> };
  private readonly pages = new Set<Page>();
  /** Kept for the whole episode, since a dialog may repeat the masked text of a page that is gone. */
  private readonly maskedTexts = new Set<string>();
  private lastRead: FrameText[] = [];

  private constructor(
    private readonly script: string,
    private readonly secrets: Secrets,
  ) {}

  /** Over a single page, the tabs that it opens are masked as they are first read. */
  static async install(over: BrowserContext | Page, mask: string[], secrets: Secrets): Promise<PageMask> {
    const settings = JSON.stringify([mask, secrets.any]);
    const pageMask = new PageMask(`((settings) => {${readBundle('masking')}})(${settings})`, secrets);
    pageMask.installed = await over.addInitScript(pageMask.script);
    masks.set(over, pageMask);
    return pageMask;
  }

  /** Leaves every page that was read as it was found. */
  async remove(): Promise<void> {
    await Promise.allSettled([this.installed.dispose()]);
    const frames = [...this.pages].flatMap(liveFrames);
    await Promise.allSettled(
      frames.map((frame) => within(FRAME_MS, frame.evaluate(`${FRAME_MASK}?.remove()`))),
    );
  }

  /** What each frame draws and masks. It throws rather than leave a frame unmasked. */
  async read(page: Page): Promise<(FrameText & { frame: Frame })[]> {
    this.pages.add(page);
    const frames = await this.inFrames(page, async (frame) => {
      if (!(await frame.evaluate(`${FRAME_MASK}?.hasAllRoots`))) {
        // A frame that may run no scripts of its own was passed over as it loaded.
        await frame.evaluate(this.script);
        const isParsed = await frame.evaluate(`document.readyState !== 'loading'`);
        await adoptClosedRoots(frame);
        await frame.evaluate(`${FRAME_MASK}.hasAllRoots = ${String(isParsed)}`);
      }
      return { frame, ...(await this.call(frame, 'read')) };
    });
    for (const text of frames.flatMap(({ masked }) => masked))
      if (/[\p{L}\p{N}]/u.test(text)) this.maskedTexts.add(oneLine(text));
    return (this.lastRead = frames);
  }

  /** A redactor for the page as it was last read, and as it was in `earlier`. */
  redactor(earlier: FrameText[] = []): PageRedactor {
    const longestFirst = [...this.maskedTexts].sort((a, b) => b.length - a.length);
    const changed = earlier.filter(({ text }) => !this.lastRead.some((frame) => frame.text === text));
    return new PageRedactor(this.secrets, [...changed, ...this.lastRead], longestFirst);
  }

  /** Reads some of a page's text, and also gives what finds the secrets in it, even those that have since gone. */
  async withSecrets<T>(page: Page, read: () => Promise<T>): Promise<[T, (line: string) => Match[]]> {
    const before = await this.read(page);
    const text = await read();
    await this.read(page);
    const redactor = this.redactor(before);
    return [text, (line) => redactor.findSecrets(line)];
  }

  /** A screenshot counts only if no secret came or went while it was taken. */
  async screenshot(page: Page, take: () => Promise<Buffer>): Promise<Buffer> {
    for (let tries = 1; tries <= TRIES; tries++) {
      const before = await this.spansToCover(page);
      try {
        // A frame that has gone meanwhile cannot be covered, and the second reading tells whether that matters.
        await Promise.allSettled(before.map(({ frame, spans }) => this.call(frame, 'cover', spans)));
        const image = await take();
        const after = await this.spansToCover(page);
        const covered = await Promise.all(
          after.map(({ frame, spans }) => this.call(frame, 'isCovered', spans).catch(() => false)),
        );
        if (covered.every(Boolean)) return image;
      } finally {
        await Promise.allSettled(before.map(({ frame }) => this.call(frame, 'uncover')));
      }
    }
    throw new Error('The page keeps redrawing a secret, so no screenshot is safe; add that part to mask.');
  }

  async withoutMasks<T>(page: Page, read: () => Promise<T>): Promise<T> {
    await this.read(page);
    await this.inFrames(page, (frame) => this.call(frame, 'setMasking', false));
    try {
      return await read();
    } finally {
      await this.inFrames(page, (frame) => this.call(frame, 'setMasking', true));
    }
  }

  private async spansToCover(page: Page): Promise<{ frame: Frame; spans: Span[] }[]> {
    const frames = await this.read(page);
    const { text, matches } = findOnPage(this.secrets, frames);
    const options = [...text.matchAll(/\0/g)].map(({ index }) => ({ start: index, end: index + 1 }));
    let offset = 0;
    return frames.flatMap(({ frame, text: { length } }) => {
      const spans = [...matches, ...options]
        .map(({ start, end }) => ({ start: start - offset, end: end - offset }))
        .filter(({ start, end }) => end > 0 && start < length);
      offset += length;
      return spans.length > 0 ? [{ frame, spans }] : [];
    });
  }

  private call<Name extends 'read' | 'cover' | 'isCovered' | 'uncover' | 'setMasking'>(
    frame: Frame,
    name: Name,
    ...args: Parameters<FrameMask[Name]>
  ): Promise<ReturnType<FrameMask[Name]>> {
    return within(FRAME_MS, frame.evaluate(`${FRAME_MASK}.${name}(...${JSON.stringify(args)})`));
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
