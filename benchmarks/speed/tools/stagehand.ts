import { type Content, type Tab, type Tool, VIEWPORT } from './tool.js';
import { CONTROL_ROLES, treeContent } from './tree.js';

/** The little of Stagehand that is used here. It is installed on demand, so its own types are not at hand. */
interface StagehandModule {
  Stagehand: new (options: object) => {
    init(): Promise<void>;
    close(): Promise<void>;
    context: { newPage(): Promise<StagehandPage> };
  };
}

interface StagehandPage extends Tab {
  setViewportSize(width: number, height: number): Promise<void>;
  snapshot(): Promise<{ formattedTree: string }>;
}

/** Reads lines such as `[0-12] link: Home` and `[0-62] input, file: Choose File`. */
export function stagehandContent(tree: string): Content {
  return treeContent(tree, (line) => {
    const [, roles = '', text = line] = /^\[\d+-\d+\] ([\w, -]+):?(.*)/.exec(line) ?? [];
    const isControl = (role: string): boolean =>
      CONTROL_ROLES.has(role) || ['select', 'input'].includes(role);
    return { control: roles.trim().split(', ').some(isControl), text };
  });
}

/** `origin` is our own server. Stagehand insists on a model, so it is given one there, and never calls it. */
export async function stagehand(require: NodeJS.Require, cdpUrl: string, origin: string): Promise<Tool> {
  const { Stagehand } = require('@browserbasehq/stagehand') as StagehandModule;
  const session = new Stagehand({
    env: 'LOCAL',
    disableAPI: true,
    disablePino: true,
    verbose: 0,
    model: { modelName: 'openai/none', apiKey: 'none', baseURL: origin },
    localBrowserLaunchOptions: { cdpUrl },
  });
  await session.init();
  const tab = await session.context.newPage();
  await tab.setViewportSize(VIEWPORT.width, VIEWPORT.height);
  return {
    name: 'Stagehand',
    kind: 'peer',
    scope: 'page',
    tab,
    observe: async () => (await tab.snapshot()).formattedTree,
    content: stagehandContent,
    close: () => session.close(),
  };
}
