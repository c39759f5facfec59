import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { BrowserContext } from 'playwright';
import { ariaContent } from './playwright.js';
import { type OwnBrowser, TARGET, type Tool, VIEWPORT, waitForWords } from './tool.js';

/** The little of Playwright MCP and the MCP SDK that is used here. */
interface End {
  connect(transport: unknown): Promise<void>;
  close(): Promise<void>;
}
interface Client extends End {
  callTool(call: object): Promise<{ isError?: boolean; content: { text?: string }[] }>;
}
interface Mcp {
  createConnection(config: object, context: () => Promise<BrowserContext>): Promise<End>;
}

/** The server runs in this process, which spares it the usual pipe. Its 500 ms wait after each action is off. */
export async function playwrightMcp(modules: string, browser: OwnBrowser): Promise<Tool> {
  const require = createRequire(modules);
  const itsOwn = createRequire(require.resolve('@playwright/mcp'));
  const { chromium } = itsOwn('playwright-core') as typeof import('playwright');
  const connection = await chromium.connectOverCDP(browser.cdpUrl);
  const context = connection.contexts()[0]!;
  const tab = context.pages()[0]!;
  await tab.setViewportSize(VIEWPORT);

  const outputDir = mkdtempSync(join(tmpdir(), 'routebench-mcp-'));
  const mcp = require('@playwright/mcp') as Mcp;
  const config = { outputDir, timeouts: { settle: 0 } };
  const server = await mcp.createConnection(config, () => Promise.resolve(context));
  const sdk = <T>(path: string): T => require(`@modelcontextprotocol/sdk/${path}.js`) as T;
  const { Client } = sdk<{ Client: new (about: object) => Client }>('client/index');
  const { InMemoryTransport } = sdk<{ InMemoryTransport: { createLinkedPair(): unknown[] } }>('inMemory');
  const client = new Client({ name: 'routebench', version: '1' });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  await client.connect(near);

  const call = async (name: string, given = {}): Promise<string> => {
    const { isError, content } = await client.callTool({ name, arguments: given });
    const text = content.map((part) => part.text).join('\n');
    if (isError) throw new Error(`Playwright MCP's ${name} failed: ${text}`);
    return text;
  };
  const observe = async (): Promise<string> => {
    const tree = /```yaml\n(.*)\n```/s.exec(await call('browser_snapshot'))?.[1];
    if (tree === undefined) throw new Error('Playwright MCP gave no snapshot.');
    return tree;
  };
  // After an action, its reply links to the snapshot in a file.
  const withLinked = (reply: string): string => {
    const file = /\[Snapshot\]\((.+)\)/.exec(reply)?.[1];
    return file ? readFileSync(join(outputDir, basename(file)), 'utf8') : reply;
  };
  return {
    name: 'Playwright MCP',
    kind: 'peer',
    scope: 'page',
    tab,
    browser,
    observe,
    content: ariaContent,
    aim: () => async (words) => {
      const reply = await call('browser_click', { target: TARGET });
      return words ? waitForWords(tab, words).then(observe) : withLinked(reply);
    },
    async close() {
      await client.close();
      await connection.close();
      rmSync(outputDir, { recursive: true, force: true });
    },
  };
}
