import { listenOnLoopback } from '../../base/loopback.js';
import { createServer, request as send } from 'node:http';
import { type RawData, WebSocket, WebSocketServer } from 'ws';
import { parseJson } from '../../base/values.js';
import { PAGE_KEY_PREFIX } from '../../tasks/sealed-site.js';

export interface CdpProxy {
  url: string;
  close(): void;
}

interface ProxyOptions {
  /** A headless browser has no front tab, so this is told of each tab that the agent uses. */
  onTab: (targetId: string) => void;
  /** A command that holds one of these is refused. */
  scoreNames?: RegExp;
}

interface CdpMessage {
  id?: number;
  method?: string;
  sessionId?: string;
  params?: { targetId?: string; sessionId?: string; targetInfo?: { targetId: string } };
}

/** The commands that show which tab an agent is working in. */
const USES_A_TAB = /^(Input\.(dispatch|insert)|Page\.(bringToFront|navigate)|Target\.activateTarget)/;
const ATTACHED = '{"method":"Target.attachedToTarget"';
const NO_LIMIT = { maxPayload: 0, perMessageDeflate: false };

const parse = (data: Buffer): CdpMessage => parseJson(data.toString()) ?? {};

const PAGE_KEY = new RegExp(`${PAGE_KEY_PREFIX}\\w+`, 'g');
const PAGE_KEY_IN_BASE64 = btoa(PAGE_KEY_PREFIX);

/**
 * What the agent gets of a message from the browser. A sealed site's key marks its pages' code and data, so a reply
 * that holds it becomes an error. An event, such as a request with its headers, only loses the key.
 */
function withoutSealed(data: Buffer): Buffer | string | undefined {
  const isEncoded = data.includes(PAGE_KEY_IN_BASE64);
  if (!isEncoded && !data.includes(PAGE_KEY_PREFIX)) return data;
  const { id, sessionId } = parse(data);
  const error = { code: -32000, message: "routebench keeps a built-in task's code and data from agents." };
  if (id !== undefined) return JSON.stringify({ id, sessionId, error });
  return isEncoded ? undefined : data.toString().replace(PAGE_KEY, '[key]');
}

/** Passes messages both ways. `ownTarget` is the target of commands that name no session. */
function connect(
  agent: WebSocket,
  browser: WebSocket,
  ownTarget: string,
  { onTab, scoreNames }: ProxyOptions,
): void {
  const targets = new Map<string | undefined, string | undefined>([[undefined, ownTarget]]);
  browser.on('message', (data: RawData & Buffer) => {
    if (data.toString('latin1', 0, ATTACHED.length) === ATTACHED) {
      const { params } = parse(data);
      targets.set(params?.sessionId, params?.targetInfo?.targetId);
    }
    const allowed = withoutSealed(data);
    if (allowed) agent.send(allowed, { binary: false });
  });
  agent.on('message', (data: RawData & Buffer) => {
    const { id, method = '', sessionId, params } = parse(data);
    if (method === 'Browser.close') {
      agent.send(JSON.stringify({ id, sessionId, result: {} }));
      return agent.close();
    }
    if (scoreNames?.test(data.toString())) {
      const error = { code: -32000, message: "routebench keeps a task's score from agents; use the page." };
      return agent.send(JSON.stringify({ id, sessionId, error }));
    }
    const target = params?.targetId ?? targets.get(sessionId);
    if (target && USES_A_TAB.test(method)) onTab(target);
    browser.send(data, { binary: false });
  });
  agent.on('error', () => browser.close()).on('close', () => browser.close());
  browser.on('close', () => agent.close());
}

/** Passes an agent's CDP traffic to the browser, except `Browser.close`, since the check still needs the page. */
export async function startCdpProxy(cdpUrl: URL, options: ProxyOptions): Promise<CdpProxy> {
  const sockets = new WebSocketServer({ noServer: true, ...NO_LIMIT });
  // Host and Origin go on as they came, so the browser still turns web pages away, and gives the proxy's address in /json.
  const server = createServer(({ url: path, method, headers }, response) =>
    send({ host: cdpUrl.hostname, port: cdpUrl.port, path, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    )
      .on('error', () => response.destroy())
      .end(),
  );
  server.on('upgrade', (request, socket, head) => {
    const address = new URL(cdpUrl);
    address.pathname = request.url ?? '';
    // An extension that the agent loaded, as Stagehand does, connects from inside the browser.
    const origin = request.headers.origin?.startsWith('chrome-extension://')
      ? undefined
      : request.headers.origin;
    const browser = new WebSocket(address, { origin, ...NO_LIMIT });
    socket.on('error', () => browser.close());
    browser.on('error', () => socket.destroy());
    browser.on('open', () =>
      sockets.handleUpgrade(request, socket, head, (agent) =>
        connect(agent, browser, address.pathname.replace(/.*\//, ''), options),
      ),
    );
  });
  const listening = await listenOnLoopback(server);
  return {
    url: `ws://127.0.0.1:${listening.port}${cdpUrl.pathname}`,
    close() {
      for (const agent of sockets.clients) agent.terminate();
      void listening.close();
    },
  };
}
