import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { chromium, type Page } from 'playwright';
import { UsageError } from '../../src/base/errors.js';
import { packageVersion } from '../../src/base/paths.js';
import type { Driver } from '../../src/browser/driver-types.js';
import { attachDriver } from '../../src/browser/driver.js';
import { chosenBrowser, installedBrowsers } from '../../src/browser/launch/find.js';
import { launchProfile } from '../../src/browser/launch/launch.js';
import type { Scope } from '../../src/browser/snapshot-types.js';
import { chooseTasks } from '../../src/runner/suites.js';
import { installOnDemand } from '../on-demand.js';
import type { TimedPage } from './page-list.js';
import { startServer } from './server.js';
import { playwrightMcp } from './tools/mcp.js';
import { ours } from './tools/ours.js';
import { playwright } from './tools/playwright.js';
import { stagehand, STAGEHAND_SWITCHES } from './tools/stagehand.js';
import { type OwnBrowser, type Tool, VIEWPORT } from './tools/tool.js';

const PEERS = {
  '@browserbasehq/stagehand': '4.4.0',
  '@playwright/mcp': '0.0.88',
  '@modelcontextprotocol/sdk': '1.32.3',
};

export interface StageOptions {
  pages: TimedPage[];
  peers: boolean;
  browser?: string;
  /** Warm samples of each figure. Slower measures take a share of it. */
  rounds: number;
}

export type ServedPage = TimedPage & { url: string };

/** The pages' servers, and every tool ready in its own browser. */
export interface Stage {
  pages: ServedPage[];
  rounds: number;
  /** The origin of the pages made for this benchmark. */
  origin: string;
  tools: Tool[];
  ours: Record<Scope, Tool & { tab: Page }>;
  driver: Driver;
  /** A tab with nothing but Playwright on it, for references. */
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

/** Every tool runs in the same program, and a headless shell cannot load Stagehand's extension. */
function browserForPeers(chosen?: string): string {
  const machine = {
    platform: process.platform,
    env: process.env,
    playwrightChromium: chromium.executablePath(),
  };
  const path = chosenBrowser(chosen, machine) ?? installedBrowsers(true, machine)[0];
  if (path) return path;
  throw new UsageError(
    'Stagehand needs a whole Chrome or Chromium: install one, name it with --browser, or add --no-peers.',
  );
}

async function launch(path: string | undefined, switches: string[] = []): Promise<OwnBrowser> {
  const port = await freePort();
  const args = [
    `--remote-debugging-port=${port}`,
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  const context = await launchProfile(
    { browser: path, args: [...args, ...switches] },
    { viewport: VIEWPORT },
  );
  const session = await context.browser()!.newBrowserCDPSession();
  return {
    context,
    cdpUrl: `http://127.0.0.1:${port}`,
    processIds: async () => (await session.send('SystemInfo.getProcessInfo')).processInfo.map(({ id }) => id),
  };
}

export async function openStage(options: StageOptions): Promise<Stage> {
  const path = options.peers ? browserForPeers(options.browser) : options.browser;
  const { server, origin } = await startServer();
  const closers: (() => unknown)[] = [() => server.close()];
  const pages: ServedPage[] = [];
  for (const suite of new Set(options.pages.map(({ suite }) => suite))) {
    const tasks = await chooseTasks({ suite });
    for (const page of options.pages.filter((page) => page.suite === suite)) {
      const scene = await tasks.find(({ id }) => id === page.task)!.open(1);
      closers.push(() => scene.close?.());
      pages.push({ ...page, url: scene.url });
    }
  }
  const newBrowser = async (switches?: string[]): Promise<OwnBrowser> => {
    const browser = await launch(path, switches);
    closers.unshift(() => browser.context.close());
    return browser;
  };
  const [own, plain] = [await newBrowser(), await newBrowser()];
  const driver = await attachDriver(own.context.pages()[0]!);
  const bare = plain.context.pages()[0]!;
  const peers: Tool[] = [];
  if (options.peers) {
    const modules = installOnDemand(PEERS);
    peers.push(
      playwright(bare, plain),
      await stagehand(modules, await newBrowser(STAGEHAND_SWITCHES)),
      await playwrightMcp(modules, await newBrowser()),
    );
  }
  const scopes = { page: ours(driver, own, 'page'), viewport: ours(driver, own, 'viewport') };
  return {
    pages,
    rounds: options.rounds,
    origin,
    tools: [scopes.page, scopes.viewport, ...peers],
    ours: scopes,
    driver,
    bare,
    versions: {
      routebench: packageVersion('routebench'),
      Node: process.versions.node,
      Chromium: own.context.browser()!.version(),
      playwright: packageVersion('playwright'),
      ...(options.peers && PEERS),
    },
    async close() {
      for (const peer of peers) await peer.close?.();
      for (const close of closers) await close();
    },
  };
}
