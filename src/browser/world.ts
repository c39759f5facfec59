// Runs our code inside a page's documents, each in an isolated world: a JavaScript context that shares the DOM with the
// page but no variables, so the page's scripts and content security policy cannot interfere.
//
//   await worlds.use(frameId, session, (world) => world.call('painted'));
import type { CDPSession, Frame, Page } from 'playwright';
import { messageOf } from '../base/errors.js';
import { readBundle } from '../base/paths.js';
import type { ObserverApi } from './in-page/observer.entry.js';
import type { ListenerKind } from './snapshot/frame-types.js';

type ObserverFunctions = Omit<ObserverApi, 'closedRoots' | 'listening'>;

/** A node as the protocol's deep serialisation describes it. */
export interface NodeDescription {
  backendNodeId: number;
  frameId?: string;
  shadowRoot?: { value?: NodeDescription } | null;
}

export interface Serialised {
  value?: unknown;
}

interface ProtocolReply {
  result: { objectId?: string; value?: unknown; deepSerializedValue?: Serialised };
  exceptionDetails?: { text: string; exception?: { description?: string } };
}

let bundle: string | undefined;

/** Whether a call failed because its document was replaced or removed. */
export function isDocumentGone(error: unknown): boolean {
  return /Cannot find context|Could not find object|context was destroyed|navigated or closed|No (frame|node) (for|with) given id|does not belong to the document|Invalid remote object id/i.test(
    messageOf(error),
  );
}

const byValue = (args: unknown[]): object[] => args.map((value) => ({ value }));

function resultOf({ result, exceptionDetails: thrown }: ProtocolReply): ProtocolReply['result'] {
  if (thrown) throw new Error(thrown.exception?.description ?? thrown.text);
  return result;
}

/** Our code in one document. Calls go by object id, which unlike a context id is never reused by a later document. */
export class World {
  /** The nodes that the in-page code has been told have each kind of listener. */
  readonly listening: Record<ListenerKind, Set<number>> = {
    click: new Set(),
    hover: new Set(),
    wheel: new Set(),
  };
  private intent?: Promise<unknown>;

  private constructor(
    readonly session: CDPSession,
    private readonly contextId: number,
    private readonly apiId: string,
    /** The document, in the page's own world: listing listeners from any other corrupts the renderer's memory. */
    readonly documentId: string,
  ) {}

  static async create(session: CDPSession, frameId: string): Promise<World> {
    const { executionContextId: contextId } = await session.send('Page.createIsolatedWorld', {
      frameId,
      // A node takes its prototypes from the first frame that touches it in a world, so frames share none.
      worldName: `routebench-${frameId}`,
    });
    const evaluate = async (expression: string): Promise<string> =>
      resultOf(await session.send('Runtime.evaluate', { expression, contextId })).objectId!;
    bundle ??= readBundle('observer');
    const findDocument = async (): Promise<string> => {
      const { node } = await session.send('DOM.describeNode', { objectId: await evaluate('document') });
      return (await session.send('DOM.resolveNode', { backendNodeId: node.backendNodeId })).object.objectId!;
    };
    const [documentId, apiId] = await Promise.all([findDocument(), evaluate(`${bundle};routebench`)]);
    return new World(session, contextId, apiId, documentId);
  }

  async call<Name extends keyof ObserverFunctions>(
    name: Name,
    ...args: Parameters<ObserverFunctions[Name]>
  ): Promise<Awaited<ReturnType<ObserverFunctions[Name]>>> {
    const { value } = await this.invoke(name, byValue(args), { returnByValue: true });
    return value as Awaited<ReturnType<ObserverFunctions[Name]>>;
  }

  /** Loads in-page/input/intent.entry.ts, once. */
  loadIntent(): Promise<unknown> {
    return (this.intent ??= this.session
      .send('Runtime.callFunctionOn', {
        objectId: this.apiId,
        functionDeclaration: `function () { ((observer) => {${readBundle('intent')}})(this) }`,
      })
      .then(resultOf));
  }

  /** Calls a function that returns an array, and has the browser describe the nodes in it. */
  async describe<Name extends keyof ObserverFunctions>(
    name: Name,
    ...args: Parameters<ObserverFunctions[Name]>
  ): Promise<Serialised[]> {
    const objectGroup = 'described';
    const { deepSerializedValue } = await this.invoke(name, byValue(args), {
      objectGroup,
      serializationOptions: { serialization: 'deep', additionalParameters: { maxNodeDepth: 0 } },
    });
    this.release(objectGroup);
    return deepSerializedValue?.value as Serialised[];
  }

  /** Passes nodes that only the protocol can name to an in-page function, after the values in `first`. */
  async passNodes(name: 'addRoots' | 'setListening', nodes: number[], ...first: unknown[]): Promise<void> {
    if (nodes.length === 0) return;
    const objectGroup = 'passed';
    const resolved = await Promise.allSettled(
      nodes.map((backendNodeId) =>
        this.session.send('DOM.resolveNode', {
          backendNodeId,
          executionContextId: this.contextId,
          objectGroup,
        }),
      ),
    );
    const args = resolved.flatMap((node) =>
      node.status === 'fulfilled' && node.value.object.objectId
        ? [{ objectId: node.value.object.objectId }]
        : [],
    );
    await this.invoke(name, [...byValue(first), ...args], {});
    this.release(objectGroup);
  }

  private async invoke(
    name: keyof ObserverFunctions,
    args: object[],
    options: object,
  ): Promise<ProtocolReply['result']> {
    return resultOf(
      await this.session.send('Runtime.callFunctionOn', {
        objectId: this.apiId,
        functionDeclaration: `function(...args){return this.${name}(...args)}`,
        arguments: args,
        awaitPromise: true,
        ...options,
      }),
    );
  }

  private release(objectGroup: string): void {
    this.session.send('Runtime.releaseObjectGroup', { objectGroup }).catch(() => {});
  }
}

const ATTEMPTS = 4;

/** Finds and keeps the world of each frame of a tab, whichever process the frame is in. */
export class Worlds {
  private readonly worlds = new Map<string, Promise<World>>();
  private readonly unfinished = new Set<Promise<World>>();
  /** Frames in another process than their parent's have a session of their own. */
  private readonly sessions = new Map<Frame, Promise<{ id: string; session: CDPSession } | undefined>>();

  constructor(private readonly page: Page) {}

  /** Starts to make the world of a frame's new document, so that it is ready by the time the document has loaded. */
  prepare(frameId: string, session: CDPSession): void {
    // One that is still being made may be the new document's already, and a document must have only one.
    if (!this.unfinished.has(this.worlds.get(frameId)!)) void this.start(frameId, session);
  }

  /** Does `work` in the frame's current document, starting again if that is replaced meanwhile. */
  async use<T>(frameId: string, session: CDPSession, work: (world: World) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      const world = this.worlds.get(frameId) ?? this.start(frameId, session);
      try {
        return await work(await world);
      } catch (error) {
        if (this.worlds.get(frameId) === world) this.worlds.delete(frameId);
        const moved = isDocumentGone(error) || (/closed/.test(messageOf(error)) && !this.page.isClosed());
        if (!moved || attempt === ATTEMPTS) throw error;
      }
    }
  }

  /** Detaches from the out-of-process frames, without waiting, since a hung one never answers. */
  close(): void {
    for (const own of this.sessions.values()) own.then((found) => found?.session.detach()).catch(() => {});
    this.sessions.clear();
    this.worlds.clear();
  }

  private start(frameId: string, session: CDPSession): Promise<World> {
    const world = this.create(frameId, session);
    this.worlds.set(frameId, world);
    this.unfinished.add(world);
    void world
      .catch(() => this.worlds.get(frameId) === world && this.worlds.delete(frameId))
      .then(() => this.unfinished.delete(world));
    return world;
  }

  private async create(frameId: string, session: CDPSession): Promise<World> {
    try {
      return await World.create(session, frameId);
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
