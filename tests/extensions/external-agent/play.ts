import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { mockModel } from '../../../src/models/mock-model.js';
import { agentPlayer } from '../../../src/extensions/external-agent/player.js';
import { BrowserSupervisor } from '../../../src/runner/browser-supervisor.js';
import { playEpisode } from '../../../src/runner/episode.js';
import '../../models/set-up.js';

const playwright = pathToFileURL(createRequire(import.meta.url).resolve('playwright')).href;

const PAGE = `<h1>Shop</h1><a href="/second" target="_blank">More</a>
<button onclick="document.title = confirm('Sure?') ? 'accepted' : 'dismissed'">Ask</button>
<input type="file" onchange="document.title = this.files[0].name">`;

/** Writes an agent whose body is `code` in the test's own folder, and gives its command. */
export function agent(code: string, name = 'agent.mjs') {
  writeFileSync(
    name,
    `import { spawn } from 'node:child_process';
    import { writeFileSync } from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    const { env } = process;
    const hang = () => sleep(600_000);
    const connect = async () => {
      const { chromium } = (await import(${JSON.stringify(playwright)})).default;
      const browser = await chromium.connectOverCDP(env.ROUTEBENCH_CDP_URL);
      const [context] = browser.contexts();
      return { browser, context, page: context.pages()[0] };
    };
    const ask = (content = 'Hello') =>
      fetch(env.OPENAI_BASE_URL + '/chat/completions', {
        method: 'POST',
        headers: { authorization: 'Bearer ' + env.OPENAI_API_KEY },
        body: JSON.stringify({ messages: [{ role: 'user', content }] }),
      });
    ${code}
    process.exit();`,
  );
  return `"${process.execPath}" "${resolve(name)}"`;
}

/** One episode on a small page. Unless `scene` has a check, it passes, with what the check was given as its detail. */
export async function play(command: string, { model, scene, timeoutMs, signal, task, settings } = {}) {
  const server = createServer(({ url }, response) =>
    setTimeout(() => response.setHeader('content-type', 'text/html').end(PAGE), url === '/slow' ? 600 : 0),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const open = async () => ({
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    goal: 'Look around.',
    async check(ending, page) {
      const seen = { ending, path: new URL(page.url()).pathname, title: await page.title() };
      return { pass: true, detail: JSON.stringify(seen) };
    },
    close: async () => server.close().closeAllConnections(),
    ...scene,
  });
  const played = await playEpisode(
    {
      key: { task: 'shop', seed: 1, repeat: 1, route: 'agent', model: model?.name ?? 'mock' },
      task: { id: 'shop', maxSteps: 3, open, ...task },
      player: agentPlayer(command, { timeoutMs }),
      model: model ?? mockModel(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`),
      settings: { scope: 'viewport', viewport: { width: 1000, height: 700 }, locale: 'de-DE', ...settings },
    },
    new BrowserSupervisor({}),
    signal ?? new AbortController().signal,
  );
  server.close();
  const { outcome, detail } = played.episode;
  return { ...played, checked: outcome === 'pass' && !task?.open ? JSON.parse(detail) : undefined };
}
