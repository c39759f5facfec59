// Serves one episode of a public suite, and shuts its browser off from everything else.
//
// The server is also the browser's proxy, so every request of every tab, frame and worker arrives here, whoever drives
// the browser. It answers those for its own address and refuses the rest.
//
//   const server = await startEpisodeServer(express().use(express.static(folder)), { date: '2026-03-02T09:00:00Z' });
//   const scene = { ...server.firstPage('/index.html'), goal, check, close: server.close };
import { createServer, type RequestListener } from 'node:http';
import { listenOnLoopback } from '../../src/base/loopback.js';
import type { FirstPage } from '../../src/runtime/visit.js';

export interface EpisodeServer {
  origin: string;
  /** The part of a scene that opens this path, with the proxy, the date and the time zone. */
  firstPage: (path: string) => FirstPage;
  close: () => Promise<void>;
}

export interface EpisodeServerOptions {
  /** What the pages take for the moment at which the episode starts, in ISO form. Their time zone is UTC. */
  date: string;
}

export async function startEpisodeServer(
  handler: RequestListener,
  { date }: EpisodeServerOptions,
): Promise<EpisodeServer> {
  const server = createServer((request, response) => {
    // A proxy is asked for a whole address. Anyone else, such as a person's browser under `serve`, asks for a path.
    const url = request.url?.startsWith('/') ? `http://${request.headers.host}${request.url}` : request.url;
    if (!url?.startsWith(`${origin}/`)) return void response.writeHead(403).end();
    request.url = url.slice(origin.length);
    handler(request, response);
  });
  // With no listener for CONNECT, Node closes such connections, which refuses https and WebSockets too.
  const { origin, close } = await listenOnLoopback(server);
  return {
    origin,
    close,
    firstPage: (path) => ({
      url: origin + path,
      policy: { signedIn: false },
      // Chromium would otherwise go straight to any port of this machine.
      context: { proxy: { server: origin, bypass: '<-loopback>' }, timezoneId: 'UTC' },
      initScript: `(${String(shiftClock)})(${Date.parse(date) - Date.now()})`,
    }),
  };
}

/** Runs in the page. The clock goes on ticking, since animations and debounced handlers would never end on a stopped one. */
function shiftClock(offsetMs: number): void {
  const RealDate = Date;
  const realNow = Date.now.bind(Date);
  RealDate.now = () => realNow() + offsetMs;
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(RealDate.now()).toString(),
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [RealDate.now()], newTarget) as Date,
  });
}
