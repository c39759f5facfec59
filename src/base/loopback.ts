import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface LoopbackServer {
  port: number;
  /** Such as `http://127.0.0.1:41234`. */
  origin: string;
  /** Also cuts open connections, which would otherwise keep the server up. */
  close: () => Promise<void>;
}

/** Listens on a free port that only this machine can reach. For an Express app, pass `createServer(app)`. */
export async function listenOnLoopback(server: Server): Promise<LoopbackServer> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    port,
    origin: `http://127.0.0.1:${port}`,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
