import { chromium } from 'playwright';
import { chosenBrowser, installedBrowsers } from '../../src/browser/launch/find.js';
import { ensureBrowser } from '../../src/browser/launch/launch.js';
import { both } from '../../src/routes/both.js';
import type { RouteDefinition } from '../../src/routes/route.js';
import { text } from '../../src/routes/text.js';
import { BrowserSupervisor } from '../../src/runner/browser-supervisor.js';
import { serveSite } from '../../src/tasks/server.js';
import { findPages } from '../miniwob/folder.js';
import { loadMiniwob } from '../miniwob/index.js';
import { MOVES, type Result, verify } from './episodes.js';
import { playOnOurs, readGoal } from './ours.js';
import { installPeer, pageSeeds, playOnPeer } from './peer.js';

export const SIDES = {
  image: 'routebench, text and marked screenshot',
  text: 'routebench, text',
  shipped: 'BrowserGym as it ships',
  sleepless: 'BrowserGym without fixed sleeps',
};
export type Side = keyof typeof SIDES;

async function browserPath(): Promise<string> {
  await ensureBrowser();
  const machine = {
    platform: process.platform,
    env: process.env,
    playwrightChromium: chromium.executablePath(),
  };
  return chosenBrowser(undefined, machine) ?? installedBrowsers(false, machine)[0]!;
}

/** Plays every scripted task on each side, one episode at a time. The sides take turns, a seed a round. */
export async function race(
  folder: string,
  rounds: number,
): Promise<{ results: Record<Side, Result[]>; browserVersion: string }> {
  const tasks = loadMiniwob(folder).filter(({ id }) => id in MOVES);
  installPeer();
  const seeds = await pageSeeds(Array.from({ length: rounds }, (_, round) => round + 1));
  const path = await browserPath();
  const [browser, site] = [new BrowserSupervisor({ browser: path }), await serveSite(findPages(folder))];
  const results: Record<Side, Result[]> = { image: [], text: [], shipped: [], sleepless: [] };
  try {
    for (const [round, seed] of seeds.entries()) {
      console.error(`${Math.round(process.uptime())} s: round ${round + 1} of ${rounds}`);
      const plays: (Parameters<typeof playOnOurs>[2] & { goal: string })[] = [];
      for (const task of tasks) {
        const goal = await readGoal(browser, task, seed);
        plays.push({ task, seed, goal, moves: MOVES[task.id]!(goal) });
      }
      const episodes = plays.map((play) => ({ ...play, task: play.task.id, seed: round + 1 }));
      const peer = (sleeps: boolean): Promise<Result[]> =>
        playOnPeer(episodes, { browser: path, baseUrl: `${site.url}miniwob/`, sleeps });
      const ours = async (route: RouteDefinition): Promise<Result[]> => {
        const played: Result[] = [];
        for (const play of [plays[0]!, ...plays]) played.push(await playOnOurs(browser, route, play));
        return played.slice(1);
      };
      const turn = {
        shipped: await peer(true),
        image: await ours(both),
        sleepless: await peer(false),
        text: await ours(text),
      };
      for (const side of Object.keys(SIDES) as Side[]) {
        verify(SIDES[side], episodes, turn[side], turn.shipped);
        results[side].push(...turn[side]);
      }
    }
    return { results, browserVersion: (await browser.get()).version() };
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
}
