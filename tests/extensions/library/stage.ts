// A user's own page on a loopback site, and a loopback model that follows a script.
import { onTestFinished } from 'vitest';
import { type AgentOptions, createAgent } from '../../../src/extensions/library/index.js';
import { startProvider } from '../../models/provider-server.js';
import { site } from '../../runtime/stage.js';

/** `<Save>` in a reply becomes the number of the control of that name, and `<Save@Bob>` of the first one after Bob. */
function withNumbers(reply: string, prompt: string) {
  const page = prompt.slice(prompt.lastIndexOf('\nPage: '));
  return reply.replace(/<([^<>@]*)(?:@([^<>]*))?>/g, (_, name, near = '') => {
    const lines = page.slice(page.indexOf(near)).split('\n');
    return /\d+/.exec(lines.find((line) => line.startsWith('[') && line.includes(` "${name}"`)) ?? '999')![0];
  });
}

export async function scriptedModel() {
  const script: (string | ((request) => string | Promise<string>))[] = [];
  const provider = await startProvider({
    async reply(request) {
      const next = script.shift() ?? 'finish("done")';
      return withNumbers(typeof next === 'string' ? next : await next(request), request.text);
    },
  });
  onTestFinished(() => provider.close());
  return { ...provider, say: (...replies: typeof script) => void script.splice(0, Infinity, ...replies) };
}

/** `pages` may be changed while a test runs. A page reports what it does with `did(name)`. */
export async function stage(browser, pages, options: AgentOptions = {}, contextOptions = {}) {
  const [served, model] = await Promise.all([site(pages), scriptedModel()]);
  const context = await browser.newContext({ viewport: { width: 640, height: 400 }, ...contextOptions });
  onTestFinished(() => context.close());
  await context.addInitScript('window.done = []; window.did = (name) => void done.push(name)');
  const page = await context.newPage();
  await page.goto(served.url);
  const settings = { model: 'openai:scripted', baseUrl: model.url, route: 'text', ...options };
  return {
    ...served,
    page,
    model,
    say: model.say,
    agent: createAgent(page, settings),
    another: (more: AgentOptions = {}, on = page) => createAgent(on, { ...settings, ...more }),
    done: (): Promise<string[]> => page.evaluate('done'),
    /** A reply's point at the middle of an element. */
    async pointOn(selector: string, right = 0) {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      return `${Math.round(right ? x + width + right : x + width / 2)}, ${Math.round(y + height / 2)}`;
    },
  };
}

/** The error that a call ends in. */
export const failure = (call: Promise<unknown>) =>
  call.then(
    () => ({ outcome: 'done' }),
    (error) => error,
  );
