import { listenOnLoopback } from '../../base/loopback.js';
import { createServer, request as send } from 'node:http';
import { type RawData, WebSocket, WebSocketServer } from 'ws';

export interface Relay {
  url: string;
  close(): void;
}

interface Message {
  id?: number;
  method?: string;
  sessionId?: string;
  params?: { targetId?: string; sessionId?: string; targetInfo?: { targetId: string } };
}

/** The commands that show which tab an agent is working in. */
const TURNS_TO_A_TAB = /^(Input\.(dispatch|insert)|Page\.(bringToFront|navigate)|Target\.activateTarget)/;
const ATTACHED = '{"method":"Target.attachedToTarget"';
const NO_LIMIT = { maxPayload: 0, perMessageDeflate: false };

function parse(data: Buffer): Message {
  try {
    return { ...(JSON.parse(data.toString()) as Message) };
  } catch {
    return {};
  }
}

/** `ownTarget` is the target of commands that name no session. */
function join(agent: WebSocket, browser: WebSocket, ownTarget: string, onTab: (id: string) => void): void {
  const targets = new Map<string | undefined, string | undefined>([[undefined, ownTarget]]);
  browser.on('message', (data: RawData & Buffer) => {
    if (data.toString('latin1', 0, ATTACHED.length) === ATTACHED) {
      const { params } = parse(data);
      targets.set(params?.sessionId, params?.targetInfo?.targetId);
    }
    agent.send(data, { binary: false });
  });
  agent.on('message', (data: RawData & Buffer) => {
    const { id, method = '', sessionId, params } = parse(data);
    if (method === 'Browser.close') {
      agent.send(JSON.stringify({ id, sessionId, result: {} }));
      return agent.close();
    }
    const target = params?.targetId ?? targets.get(sessionId);
    if (target && TURNS_TO_A_TAB.test(method)) onTab(target);
    browser.send(data, { binary: false });
  });
  agent.on('error', () => browser.close()).on('close', () => browser.close());
  browser.on('close', () => agent.close());
}

/**
 * Stands between an agent and a browser's CDP address, and passes on all but the command to quit: the check still
 * needs the page. A headless browser has no tab in front, so `onTab` hears of each one that the agent turns to.
 */
export async function startRelay(cdpUrl: URL, onTab: (targetId: string) => void): Promise<Relay> {
  const sockets = new WebSocketServer({ noServer: true, ...NO_LIMIT });
  // Host and Origin go on as they came, so the browser still turns web pages away, and names the relay in /json.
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
    const browser = new WebSocket(address, { origin: request.headers.origin, ...NO_LIMIT });
    socket.on('error', () => browser.close());
    browser.on('error', () => socket.destroy());
    browser.on('open', () =>
      sockets.handleUpgrade(request, socket, head, (agent) =>
        join(agent, browser, address.pathname.replace(/.*\//, ''), onTab),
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
