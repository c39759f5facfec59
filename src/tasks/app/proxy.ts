// Gives every copy of an app the same address. Each copy has a port of its own, and a port on a page, in a screenshot
// or in the address bar would make every prompt differ from one run to the next.
//
// The browser opens http://myapp.localhost/ through this proxy, which swaps the two addresses in both directions:
//
//   browser                                   app
//   Origin: http://myapp.localhost       →    Origin: http://localhost:23817
//   <a href="http://myapp.localhost/a">  ←    <a href="http://localhost:23817/a">
//
// So the app needs no setting for it. Both hosts are 15 characters long, so no length in a header or a body changes.
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { type Duplex, pipeline, Transform } from 'node:stream';
import type { BrowserContextOptions } from 'playwright';
import { listenOnLoopback } from '../../base/loopback.js';
import { mapStrings } from '../../base/values.js';

const APP_HOST = 'myapp.localhost';
/** What the browser takes for the address of every copy. Browsers trust a name in .localhost as they do https. */
export const APP_ORIGIN = `http://${APP_HOST}`;
/** How large a header may be is for the app and the browser to say. */
const maxHeaderSize = 2 ** 20;

/**
 * Chromium has no way to name the one host that goes through a proxy. These rules, of which later ones win, leave out
 * every host, put loopback back in, and leave out its usual names. Playwright would take a bare "localhost" to cover ours.
 */
const BYPASS = [
  '*,<-loopback>,127.0.0.1,[::1]',
  ...['http', 'https', 'ws', 'wss'].map((scheme) => `${scheme}://localhost`),
].join();

/** Pairs of a text and what replaces it. */
type Swaps = [from: string, to: string][];

/** As written plainly, and as a parameter of another address. */
const swapsOfPort = (port: number): Swaps =>
  ['localhost', '127.0.0.1'].flatMap((host): Swaps => [
    [`${host}:${port}`, APP_HOST],
    [`${host}%3A${port}`, APP_HOST.replace('.', '%2E')],
  ]);

const swap = (text: string, swaps: Swaps): string =>
  swaps.reduce((result, [from, to]) => result.replaceAll(from, to), text);

/** The text with the shared address in place of that of the copy on this port. */
export const withoutPort = (text: string, port: number): string => swap(text, swapsOfPort(port));

/** Holds back only what may be the start of an address, so that a stream of events still arrives as it is sent. */
export function swappingStream(swaps: Swaps): Transform {
  const longest = Math.max(...swaps.map(([from]) => from.length));
  let held = '';
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      // Latin-1 turns any bytes into text and back unchanged.
      const text = swap(held + chunk.toString('latin1'), swaps);
      let cut = Math.max(0, text.length - longest);
      while (!swaps.some(([from]) => from.startsWith(text.slice(cut)))) cut++;
      held = text.slice(cut);
      done(null, Buffer.from(text.slice(0, cut), 'latin1'));
    },
    flush: (done) => done(null, Buffer.from(held, 'latin1')),
  });
}

export interface AppProxy {
  /** For the browser context of an episode on this copy. */
  options: NonNullable<BrowserContextOptions['proxy']>;
  close(): Promise<void>;
}

/** `port` has five digits. `onRefused` is called when nothing listens on it. */
export async function startAppProxy(port: number, onRefused: () => void): Promise<AppProxy> {
  const outward = swapsOfPort(port);
  const inward: Swaps = [
    [APP_HOST, `localhost:${port}`],
    [APP_HOST.replace('.', '%2E'), `localhost%3A${port}`],
  ];
  /** Leaves out the hop-by-hop headers. */
  const headersOf = ({ headers }: IncomingMessage, swaps: Swaps): IncomingMessage['headers'] => {
    const kept = Object.entries(headers).filter(([name]) => !/^((proxy-)?connection|keep-alive)$/.test(name));
    return mapStrings(Object.fromEntries(kept), (text) => swap(text, swaps));
  };

  function forward(incoming: IncomingMessage): ReturnType<typeof request> | undefined {
    if (incoming.headers.host !== APP_HOST) return void incoming.socket.destroy();
    const headers = headersOf(incoming, inward);
    // A proxy is asked for a whole address, and a tunnel for a path.
    const path = swap(incoming.url!.replace(/^http:\/\/[^/]*/, ''), inward);
    return request({
      host: 'localhost',
      port,
      path,
      method: incoming.method,
      maxHeaderSize,
      // A connection that is kept may be closed by the app just as it is used again.
      agent: false,
      headers: {
        ...headers,
        'accept-encoding': 'identity',
        connection: headers.upgrade ? 'Upgrade' : 'close',
      },
    }).on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'ECONNREFUSED') onRefused();
      incoming.socket.destroy();
    });
  }

  function onRequest(incoming: IncomingMessage, response: ServerResponse): void {
    const outgoing = forward(incoming)?.on('response', (reply) => {
      response.writeHead(reply.statusCode!, headersOf(reply, outward)).flushHeaders();
      pipeline(reply, swappingStream(outward), response, () => {});
    });
    if (!outgoing) return;
    response.on('close', () => outgoing.destroy());
    incoming.pipe(swappingStream(inward)).pipe(outgoing);
  }

  /** A WebSocket's frames are passed on as they are. */
  function onUpgrade(incoming: IncomingMessage, socket: Duplex): void {
    socket.on('error', () => {});
    forward(incoming)
      ?.on('response', () => socket.destroy())
      .on('upgrade', ({ rawHeaders }, upstream, head) => {
        const lines = rawHeaders.map((part, at) => (at % 2 ? `${part}\r\n` : `${part}: `));
        socket.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('')}\r\n`);
        socket.write(head);
        pipeline(socket, upstream, socket, () => {});
      })
      .end();
  }

  const sockets = new Set<Duplex>();
  const server = createServer({ maxHeaderSize, keepAliveTimeout: 0, requestTimeout: 0 }, onRequest)
    .on('upgrade', onUpgrade)
    .on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))))
    // WebSockets and Playwright's own requests come through a tunnel, which leads back into this server.
    .on('connect', ({ url }, socket) => {
      socket.on('error', () => {});
      if (url !== `${APP_HOST}:80`) return void socket.destroy();
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      server.emit('connection', socket);
    });
  const { origin, close } = await listenOnLoopback(server);
  return {
    options: { server: origin, bypass: BYPASS },
    close() {
      for (const socket of sockets) socket.destroy();
      return close();
    },
  };
}
