import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { WebSocket } from 'undici';
import { type Content, type OwnBrowser, stepOf, type Tab, TARGET, type Tool, VIEWPORT } from './tool.js';
import { CONTROL_ROLES, treeContent } from './tree.js';

/** The little of Stagehand that is used here. It is installed on demand, so its own types are not at hand. */
interface StagehandModule {
  localBrowser: { connect(options: object): Promise<{ context: { pages(): Promise<StagehandPage[]> } }> };
  Stagehand: { create(options: object): Promise<{ close(): Promise<void> }> };
}

interface StagehandPage extends Tab {
  setViewportSize(width: number, height: number): Promise<void>;
  snapshot(): Promise<{ formattedTree: string }>;
  locator(selector: string): { click(): Promise<void> };
}

/** Stagehand runs as an extension, which it loads through the debugging port and which connects to that port itself. */
export const STAGEHAND_SWITCHES = ['--enable-unsafe-extension-debugging', '--remote-allow-origins=*'];

/** Reads lines such as `[0-12] link: Home` and `[0-62] input, file: Choose File`. */
export function stagehandContent(tree: string): Content {
  return treeContent(tree, (line) => {
    const [, roles = '', text = line] = /^\[\d+-\d+\] ([\w, -]+):?(.*)/.exec(line) ?? [];
    const isControl = (role: string): boolean =>
      CONTROL_ROLES.has(role) || ['select', 'input'].includes(role);
    return { control: roles.trim().split(', ').some(isControl), text };
  });
}

/** With no model and no `telemetry` option, it sends nothing anywhere. */
export async function stagehand(modules: string, browser: OwnBrowser): Promise<Tool> {
  // Node has its own only from version 22.
  globalThis.WebSocket ??= WebSocket as unknown as typeof globalThis.WebSocket;
  const entry = pathToFileURL(join(modules, '@browserbasehq', 'stagehand', 'dist', 'index.mjs'));
  const { localBrowser, Stagehand } = (await import(entry.href)) as StagehandModule;
  const connected = await localBrowser.connect({ cdpUrl: browser.cdpUrl });
  const session = await Stagehand.create({ browser: connected, logging: { level: 'off' } });
  const tab = (await connected.context.pages())[0]!;
  await tab.setViewportSize(VIEWPORT.width, VIEWPORT.height);
  const observe = async (): Promise<string> => (await tab.snapshot()).formattedTree;
  return {
    name: 'Stagehand',
    kind: 'peer',
    scope: 'page',
    tab,
    browser,
    observe,
    content: stagehandContent,
    aim: () => stepOf(tab, () => tab.locator(TARGET).click(), observe),
    close: () => session.close(),
  };
}
