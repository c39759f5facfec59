// Two pages change by themselves in ways that decide the reward. They are tied to the agent's actions here,
// so that a slow model and a fast one meet the same task.
import type { Page } from 'playwright';

interface Clock {
  beforeStart?(page: Page): Promise<void>;
  afterStart?(page: Page): Promise<void>;
  afterAction(page: Page): Promise<void>;
}

/** The page's own globals, and one of ours. */
interface StockWindow {
  genProblem: () => void;
  priceIndex: number;
  nextPrice: () => void;
}

/** The goal's price is number 75 of 100, counting from 0. Three a step meets it within the step limit. */
const PRICES_PER_ACTION = 3;

/** The page shows a new price every 100 ms, and runs out of prices after ten seconds. */
const stockMarket: Clock = {
  beforeStart: (page) =>
    page.evaluate(() => {
      const stock = window as unknown as StockWindow;
      const { genProblem } = stock;
      stock.genProblem = () => {
        const original = window.setInterval.bind(window);
        Object.assign(window, { setInterval: (tick: () => void) => void (stock.nextPrice = tick) });
        genProblem();
        Object.assign(window, { setInterval: original });
        stock.nextPrice();
      };
    }),
  afterAction: (page) =>
    page.evaluate((count) => {
      const stock = window as unknown as StockWindow;
      for (let shown = 0; shown < count && stock.priceIndex < 100; shown++) stock.nextPrice();
    }, PRICES_PER_ACTION),
};

/** The cube spins on for some seconds at the start and after a drag, and Submit takes the side that is then in front. */
function waitForCube(page: Page): Promise<void> {
  return page.evaluate(async () => {
    const position = (): string | null | undefined => document.querySelector('.cube')?.getAttribute('style');
    for (let tries = 0, last; tries < 100 && position() !== last; tries++) {
      last = position();
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  });
}

export const CLOCKS: Partial<Record<string, Clock>> = {
  'stock-market': stockMarket,
  'drag-cube': { afterStart: waitForCube, afterAction: waitForCube },
};
