import type { EventEmitter } from 'node:events';
import type { CDPSession, Page } from 'playwright';
import { messageOf } from '../../base/errors.js';
import type { Point } from '../../base/geometry.js';
import { type Binding, Capture } from './capture.js';
import { ifInTime, within } from '../timeouts.js';
import { ActionFailure, type ResolvedTarget } from '../driver-types.js';
import { type ReachablePoints, LIMITS } from './frame-types.js';
import type { intentOf } from '../in-page/input/element-intent.js';
import type * as inputFunctions from '../in-page/input/index.js';
import { matchSelector, pathTo } from './selector-match.js';
import { type FrameLines, readLines } from './text-search.js';
import type { Control, Detail, Scope, Snapshot } from '../snapshot-types.js';
import { isDocumentGone, type NodeDescription, type World, frameIdOf, Worlds } from '../world.js';

type InputFunctions = typeof inputFunctions & { intentOf: typeof intentOf };
type InputArguments<InputFunction> = InputFunction extends (element: never, ...args: infer Rest) => unknown
  ? Rest
  : never;
type InputResult<InputFunction> = InputFunction extends (...args: never[]) => infer Result
  ? Awaited<Result>
  : never;

const ARRIVAL_TRIES = 30;

const FAILURES = {
  gone: 'That element is no longer on the page.',
  disabled: 'That element is disabled.',
  covered: 'That element is covered by something else.',
  outside: 'That point is outside the viewport.',
};

interface TabConnection {
  session: CDPSession;
  frameId: string;
  worlds: Worlds;
}

/** The connections of detached observers. Setting up a world is slow, so the next observer of the same tab reuses it. */
const idleConnections = new WeakMap<Page, TabConnection>();

/** Takes snapshots of one tab, and reaches the elements behind their controls. */
export class Observer {
  /** The worlds that listen to a drop-down. */
  private readonly pickers = new Set<World>();
  /** The worlds of the latest snapshot's frames. */
  private watched: World[] = [];
  private isDetached = false;
  private readonly bindings = new WeakMap<Control, Binding>();
  private readonly waiting = new Set<(error: Error) => void>();
  private crashed = false;
  private pixelRatio?: number;
  /** Snapshots run one at a time, since each leaves state in the page's worlds between its calls. */
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly page: Page,
    readonly session: CDPSession,
    private readonly frameId: string,
    private readonly worlds: Worlds,
  ) {
    page.on('crash', this.onCrash);
    session.on(
      'Page.frameNavigated',
      ({ frame }) => frame.id === frameId && worlds.prepare(frameId, session),
    );
  }

  static async attach(page: Page): Promise<Observer> {
    const connection = idleConnections.get(page);
    idleConnections.delete(page);
    if (connection) return new Observer(page, connection.session, connection.frameId, connection.worlds);
    const session = await page.context().newCDPSession(page);
    return new Observer(page, session, await frameIdOf(session), new Worlds(page));
  }

  snapshot(scope: Scope, details: Detail[] = []): Promise<Snapshot> {
    const capture = new Capture(this.worlds, this.bindings);
    this.watched = capture.worldsRead;
    const taken = this.queue.then(() =>
      this.bounded(() => capture.take(this.frameId, this.session, scope, details)),
    );
    this.queue = taken.then(
      ({ controls }) =>
        controls.forEach((control) => control.options && this.pickers.add(this.bindings.get(control)!.world)),
      () => {},
    );
    return taken;
  }

  /** Whether any frame has changed since the latest snapshot. One that has gone, or does not answer, has. */
  async hasChanged(): Promise<boolean> {
    const answers = this.watched.map((world) =>
      within(LIMITS.frameMs, world.call('hasChanged')).catch(() => true),
    );
    return answers.length === 0 || (await this.bounded(() => Promise.all(answers))).includes(true);
  }

  match(selector: string, controls: Control[]): Promise<Control[]> {
    return this.asAction(() => matchSelector(selector, controls, this.bindings));
  }

  /** The one of `controls` that a click at a point would go to. */
  controlAt(point: Point, controls: Control[]): Promise<Control | undefined> {
    return this.asAction(async () => {
      const { world, key } = await this.bind({ point });
      const here = controls.filter(
        (each) => each.role !== 'pane' && this.bindings.get(each)?.world === world,
      );
      const byKey = new Map(here.map((control) => [this.bindings.get(control)!.key, control]));
      return (await world.call('takersOf', key)).map((receiver) => byKey.get(receiver)).find(Boolean);
    });
  }

  /** The text that each frame draws. */
  readLines(): Promise<FrameLines[]> {
    return this.asAction(() => readLines(this.worlds, this.frameId, this.session));
  }

  pathTo(control: Control): Promise<string> {
    return this.asAction(async () => pathTo(await this.bind({ control })));
  }

  /** The viewport, without loss: it is encoded once more after it is marked. */
  async screenshot(): Promise<Buffer> {
    const askRatio = (): Promise<{ result: { value?: unknown } }> =>
      this.session.send('Runtime.evaluate', { expression: 'devicePixelRatio' });
    this.pixelRatio ??= Number((await this.bounded(askRatio)).result.value);
    // Only Playwright's own session knows of an emulated ratio. Ours, which is quicker, would draw at 1.
    if (this.pixelRatio !== 1) return this.bounded(() => this.page.screenshot({ caret: 'initial' }));
    const { data } = await this.bounded(() =>
      this.session.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true }),
    );
    return Buffer.from(data, 'base64');
  }

  /** A point of the top viewport at which the mouse reaches `target`, after scrolling to it if need be. */
  pointFor(target: ResolvedTarget): Promise<Point> {
    return this.asAction(async () => {
      const binding = await this.bind(target);
      if ('point' in target) return target.point;
      for (const scroll of [undefined, 'nearest', 'center'] as const) {
        if (scroll) await this.reveal(binding, scroll);
        const aim = await this.reachablePoints(binding, target.at);
        if (typeof aim === 'string') throw new ActionFailure(FAILURES[aim]);
        if (aim[0]) return aim[0];
      }
      throw new ActionFailure(FAILURES.covered);
    });
  }

  /**
   * The browser sends the mouse to a frame in another process only once that frame has been drawn, and a click
   * before then is lost without a sign. So the mouse is moved to `point` until the frame reports a hover.
   */
  waitForHover(target: ResolvedTarget, point: Point): Promise<void> {
    return this.asAction(async () => {
      if ('point' in target && this.page.frames().length === 1) return;
      const { world } = await this.bind(target);
      for (let tries = 1; world.session !== this.session && tries <= ARRIVAL_TRIES; tries++) {
        await this.page.mouse.move(point.x, point.y);
        if (await world.call('isHovered')) return;
        await world.call('painted');
      }
    });
  }

  /** Calls an export of in-page/input/index.ts on the element at `target`, in that element's frame. */
  run<Name extends keyof InputFunctions>(
    target: ResolvedTarget | 'focus',
    name: Name,
    ...args: InputArguments<InputFunctions[Name]>
  ): Promise<InputResult<InputFunctions[Name]>> {
    return this.asAction(async () => {
      const { world, key } = await this.bind(target);
      if (name === 'intentOf') await world.loadIntent();
      const reply = await world.call('run', key, name, args, target !== 'focus' && 'point' in target);
      if (reply === 'gone') throw new ActionFailure(FAILURES.gone);
      return reply.result as InputResult<InputFunctions[Name]>;
    });
  }

  async detach(): Promise<void> {
    if (this.isDetached) return;
    this.isDetached = true;
    const { page, session, frameId, worlds } = this;
    page.off('crash', this.onCrash);
    // Playwright's sessions are event emitters, though their type does not say so.
    (session as unknown as EventEmitter).removeAllListeners();
    const isKept = !this.crashed && !idleConnections.has(page);
    const released = [...new Set([...this.pickers, ...this.watched])].map((world) => world.call('release'));
    if (isKept) idleConnections.set(page, { session, frameId, worlds });
    else worlds.close();
    // A closed page has no session left to ask, and a hung one never answers.
    await ifInTime(
      250,
      Promise.allSettled([...released, isKept ? session.send('Page.disable') : session.detach()]),
    );
  }

  private async bind(target: ResolvedTarget | 'focus'): Promise<Binding> {
    if (target === 'focus') return this.locate(this.frameId, this.session);
    if ('point' in target) return this.locate(this.frameId, this.session, target.point);
    const binding = this.bindings.get(target.control);
    if (!binding) throw new ActionFailure(FAILURES.gone);
    return binding;
  }

  /** The innermost element at a point, or else the focused one, through shadow roots and frames. */
  private locate(frameId: string, session: CDPSession, point?: Point): Promise<Binding> {
    return this.worlds.use(frameId, session, async (world) => {
      for (let round = 1; ; round++) {
        const [key, element, inner, mayHideRoot] = (
          await (point ? world.describe('elementAt', point) : world.describe('focusedElement'))
        ).map(({ value }) => value);
        if (key === undefined) throw new ActionFailure(FAILURES.outside);
        const { frameId: child, shadowRoot } = element as NodeDescription;
        const [x, y] = (inner as { value: number }[]).map(({ value }) => value);
        if (child && !point) return this.locate(child, world.session);
        if (child && x !== undefined && y !== undefined) return this.locate(child, world.session, { x, y });
        const root = shadowRoot?.value?.backendNodeId;
        if (!root || !mayHideRoot || round === LIMITS.closedRoots) return { world, key: key as number };
        await world.passNodes('addRoots', [root]);
      }
    });
  }

  private async reachablePoints({ world, key, owner }: Binding, at?: Point): Promise<ReachablePoints> {
    let aim = await world.call('aim', key, at);
    for (let frame = owner; frame && typeof aim !== 'string'; frame = frame.owner) {
      aim = await frame.world.call('aimThrough', frame.key, aim);
    }
    return aim;
  }

  private async reveal({ world, key, owner }: Binding, where: ScrollLogicalPosition): Promise<void> {
    await world.call('reveal', key, where);
    // Scrolling reaches other processes, and the browser's routing of the mouse, only with the next frames.
    for (let frame = owner; frame; frame = frame.owner) await frame.world.call('painted');
  }

  /** Does `work` within the time limit. If its document goes meanwhile, that is a failure that a model can mend. */
  async asAction<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await this.bounded(work);
    } catch (error) {
      const frameClosed = /has been closed/.test(messageOf(error)) && !this.page.isClosed();
      throw isDocumentGone(error) || frameClosed ? new ActionFailure(FAILURES.gone) : error;
    }
  }

  /** A crashed page leaves calls unanswered, as a hung one does, but need not be waited for. */
  private bounded<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      if (this.crashed) return this.onCrash();
      void within(LIMITS.pageMs, work())
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  private readonly onCrash = (): void => {
    this.crashed = true;
    for (const reject of this.waiting) reject(new Error('The page crashed.'));
    this.waiting.clear();
  };
}
