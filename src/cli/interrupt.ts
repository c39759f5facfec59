import { EXIT } from '../base/errors.js';

/** npm passes a terminal's Ctrl-C on to us as well, so one press can arrive twice. */
const SAME_PRESS_MS = 1000;

/** Aborts at Ctrl-C or a request to end, so that a command can tidy up. A second press exits at once. */
export function abortOnInterrupt(controller: AbortController): void {
  let first: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => {
      first ??= performance.now();
      // Playwright kills its browsers as the process exits.
      if (performance.now() - first > SAME_PRESS_MS) process.exit(EXIT.incomplete);
      controller.abort();
    });
}

/** The same, as a signal. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  abortOnInterrupt(controller);
  return controller.signal;
}
