// What is run inside a MiniWoB++ page. Each function is sent there as source, so it closes over nothing.
import type { Page } from 'playwright';

declare const core: {
  EPISODE_MAX_TIME: number;
  startEpisodeReal(): void;
  clearTimer(): void;
  getUtterance(): string | { utterance: string };
};
declare const WOB_DONE_GLOBAL: boolean;
declare const WOB_RAW_REWARD_GLOBAL: number;

/** The longest delay that a timer takes. No page sets it, so it also tells our episode from a fresh page's. */
const NO_TIME_LIMIT = 2 ** 31 - 1;

export type PageStatus = { kind: 'playing' | 'left' } | { kind: 'ended'; reward: number };

/** Seeds and starts the episode, and returns its goal. */
export function startEpisode(page: Page, seed: number): Promise<string> {
  return page.evaluate(
    ([seed, timeLimit]) => {
      (Math as Math & { seedrandom(seed: number): void }).seedrandom(seed);
      core.EPISODE_MAX_TIME = timeLimit;
      core.startEpisodeReal();
      core.clearTimer();

      // A picture in the goal gets words, for routes that show none, and stays in view for those that do.
      const panel = document.getElementById('query')!;
      const pictures = [...panel.querySelectorAll<HTMLElement>('*')].flatMap((element) => {
        const icon = /\bui-icon-([\w-]+)/.exec(element.className)?.[1];
        const colour = element.style.backgroundColor;
        const rgb = colour.match(/\d+/g);
        const hex = rgb?.map((part) => Number(part).toString(16).padStart(2, '0')).join('');
        const words = icon ? `"${icon}"` : hex ? `#${hex}` : colour;
        return words && !element.textContent.trim() ? [{ element, words }] : [];
      });
      const captions = pictures.map(({ element, words }) => element.appendChild(new Text(` ${words} `)));
      const said = core.getUtterance();
      for (const caption of captions) caption.remove();

      // The page's script writes to its score panel and cover, so they are hidden, not removed.
      const style = document.head.appendChild(document.createElement('style'));
      style.textContent = '#reward-display, #click-canvas, #sync-task-cover { display: none !important }';
      if (pictures.length === 0) panel.style.visibility = 'hidden';
      // Beside `utterance` stand the `fields` that the answer is checked against.
      return typeof said === 'string' ? said : said.utterance;
    },
    [seed, NO_TIME_LIMIT] as const,
  );
}

export async function statusOf(page: Page): Promise<PageStatus> {
  if (page.isClosed()) return { kind: 'left' };
  return page.evaluate((timeLimit): PageStatus => {
    if (typeof core === 'undefined' || core.EPISODE_MAX_TIME !== timeLimit) return { kind: 'left' };
    return WOB_DONE_GLOBAL ? { kind: 'ended', reward: WOB_RAW_REWARD_GLOBAL } : { kind: 'playing' };
  }, NO_TIME_LIMIT);
}
