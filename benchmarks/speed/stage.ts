import { once } from 'node:events';
import { createRequire } from 'node:module';
import { type AddressInfo, createServer } from 'node:net';
import type { Page } from 'playwright';
import type { Driver } from '../../src/browser/driver-types.js';
import { attachDriver } from '../../src/browser/driver.js';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import type { Scope } from '../../src/browser/snapshot-types.js';
import { packageVersion } from '../../src/base/paths.js';
import { installOnDemand } from '../on-demand.js';
import { serveRealPages } from '../real-pages.js';
import type { TimedPage } from './page-list.js';
import { startServer } from './server.js';
import { floor } from './tools/floor.js';
import { playwrightMcp } from './tools/mcp.js';
import { ours } from './tools/ours.js';
import { playwright } from './tools/playwright.js';
import { stagehand } from './tools/stagehand.js';
import { type Tool, VIEWPORT } from './tools/tool.js';

const PEERS = { '@browserbasehq/stagehand': '3.7.3', '@playwright/mcp': '0.0.88' };

export interface StageOptions {
  pages: TimedPage[];
  peers: boolean;
  /** Warm samples of each figure. Slower measures take a share of it. */
  rounds: number;
}

/** One browser, one server, and every tool ready in its tab. */
export interface Stage extends StageOptions {
  /** The origins of the pages made for this benchmark, and of the real ones. */
  origin: string;
  site: string;
  tools: Tool[];
  ours: Record<Scope, Tool & { tab: Page }>;
  /** The viewport tool's. */
  driver: Driver;
  /** A tab that neither we nor a peer observe, for floors and references. */
  bare: Page;
  versions: Record<string, string>;
  close(): Promise<void>;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

async function startPeers(port: number, origin: string): Promise<Tool[]> {
  Object.assign(process.env, { DO_NOT_TRACK: '1', OTEL_SDK_DISABLED: 'true' });
  const require = createRequire(installOnDemand(PEERS));
  const about = await fetch(`http://127.0.0.1:${port}/json/version`);
  const { webSocketDebuggerUrl: cdpUrl } = (await about.json()) as { webSocketDebuggerUrl: string };
  return [
    await stagehand(require, cdpUrl, origin),
    await playwrightMcp(require, cdpUrl),
    await playwrightMcp(require, cdpUrl, { waits: false }),
  ];
}

export async function openStage(options: StageOptions): Promise<Stage> {
  const { server, origin } = await startServer();
  const real = await serveRealPages();
  const port = await freePort();
  const browser = await launchBrowser({
    args: [`--remote-debugging-port=${port}`, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const newPage = (): Promise<Page> => browser.newPage({ viewport: VIEWPORT });
  const probe = await real.open(browser, real.pages[0]!);
  const site = new URL(probe.url()).origin;
  await probe.close();
  const folderOf = ({ path }: { path: string }): string | undefined => path.split('/')[1];
  const attached = options.peers ? await startPeers(port, origin) : [];
  const peers = options.peers ? [playwright(await newPage()), ...attached] : [];
  const driver = await attachDriver(await newPage());
  const own = { page: ours(await attachDriver(await newPage()), 'page'), viewport: ours(driver, 'viewport') };
  const bare = await newPage();
  return {
    ...options,
    pages: options.pages.filter((page) => real.pages.some((served) => folderOf(served) === folderOf(page))),
    origin,
    site,
    tools: [own.page, own.viewport, ...peers, await floor(bare, 'page'), await floor(bare, 'viewport')],
    ours: own,
    driver,
    bare,
    versions: {
      routebench: packageVersion('routebench'),
      Node: process.versions.node,
      Chromium: browser.version(),
      playwright: packageVersion('playwright'),
      ...(options.peers && PEERS),
    },
    async close() {
      for (const peer of peers) await peer.close?.();
      await browser.close();
      server.close();
      real.close();
    },
  };
}
