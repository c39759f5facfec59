import { chromium } from 'playwright';
import { chosenBrowser, installedBrowsers } from '../../src/browser/launch/find.js';
import { ensureBrowser } from '../../src/browser/launch/launch.js';
import { both } from '../../src/routes/both.js';
import { text } from '../../src/routes/text.js';
import { BrowserSupervisor } from '../../src/runner/browser-supervisor.js';
import { cpuTimes } from '../../src/runner/cpu-scheduler.js';
import { serveSite } from '../../src/tasks/server.js';
import { findPages } from '../miniwob/folder.js';
import { loadMiniwob } from '../miniwob/index.js';
import { MOVES, type Result, type Scripted, verify } from './episodes.js';
import { playOnOurs, readGoal } from './ours.js';
import { startPeer } from './peer.js';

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

/** One side's episodes, and the milliseconds that they took: by the clock, and of the whole machine's CPU. */
export interface Turn {
  results: Result[];
  ms: number;
  cpuMs: number;
}

/** The first episode is also played once before the clock starts, so that no side is timed while it loads. */
async function takeTurn<Play>(plays: Play[], play: (one: Play) => Promise<Result>): Promise<Turn> {
  await play(plays[0]!);
  const results: Result[] = [];
  const [start, { busy }] = [performance.now(), cpuTimes()];
  for (const one of plays) results.push(await play(one));
  return { results, ms: performance.now() - start, cpuMs: cpuTimes().busy - busy };
}

/** Plays every scripted task on each side, one episode at a time. The sides take turns, a seed a round. */
export async function race(
  folder: string,
  rounds: number,
): Promise<{ rounds: Record<Side, Turn>[]; browserVersion: string }> {
  const tasks = loadMiniwob(folder).filter(({ id }) => id in MOVES);
  const path = await browserPath();
  const [browser, site] = [new BrowserSupervisor({ browser: path }), await serveSite(findPages(folder))];
  const peer = startPeer(path, `${site.url}miniwob/`);
  const played: Record<Side, Turn>[] = [];
  try {
    const seeds = await peer.pageSeeds(Array.from({ length: rounds }, (_, round) => round + 1));
    for (const [round, seed] of seeds.entries()) {
      console.error(`${Math.round(process.uptime())} s: round ${round + 1} of ${rounds}`);
      const plays: (Parameters<typeof playOnOurs>[2] & { goal: string })[] = [];
      for (const task of tasks) {
        const goal = await readGoal(browser, task, seed);
        plays.push({ task, seed, goal, moves: MOVES[task.id]!(goal) });
      }
      const episodes = plays.map((play): Scripted => ({ ...play, task: play.task.id, seed: round + 1 }));
      const turns = {
        shipped: await takeTurn(episodes, (episode) => peer.play(episode, true)),
        image: await takeTurn(plays, (play) => playOnOurs(browser, both, play)),
        sleepless: await takeTurn(episodes, (episode) => peer.play(episode, false)),
        text: await takeTurn(plays, (play) => playOnOurs(browser, text, play)),
      };
      for (const side of Object.keys(SIDES) as Side[])
        verify(SIDES[side], episodes, turns[side].results, turns.shipped.results);
      played.push(turns);
    }
    return { rounds: played, browserVersion: (await browser.get()).version() };
  } finally {
    peer.stop();
    await Promise.all([browser.close(), site.close()]);
  }
}
