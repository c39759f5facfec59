import { Command } from 'commander';
import { plain } from '../base/plain-text.js';
import { interruption } from './interrupt.js';

export const loginCommand: Command = new Command('login')
  .description('Open a window for you to sign in, and save the login for --auth')
  .argument('<url>', 'a page of the site')
  .option('--out <file>', 'where to save it', '.auth/login.json')
  .option('--browser <path>', 'a Chromium-based browser to use')
  .action(async (url: string, { out, browser }: { out: string; browser?: string }) => {
    const { recordLogin } = await import('../runtime/login/login.js');
    const waitForEnter = (): Promise<void> => {
      console.error('Sign in, in the window that has opened. Then press Enter here, or close the window.');
      return new Promise((resolve) => process.stdin.once('data', () => resolve()));
    };
    try {
      await recordLogin(url, out, { browser, waitForEnter, signal: interruption() });
    } finally {
      process.stdin.destroy();
    }
    console.log(plain(`Saved ${out}; use it with --auth. Whoever has that file is signed in as you.`));
  });
