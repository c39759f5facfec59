import { Presets, SingleBar } from 'cli-progress';
import type { Episode } from '../../records/episode.js';
import { plain } from '../../base/plain-text.js';

export interface ProgressBar {
  add: (episode: Episode) => void;
  stop: () => void;
}

/** Prints a line on stderr. In a terminal it erases the progress bar first, and the bar is drawn again below it. */
export function say(line: string): void {
  console.error(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${plain(line)}`);
}

/** A bar on stderr; in a log, a line every ten seconds. */
export function startProgress(total: number): ProgressBar {
  const counts = { pass: 0, fail: 0, error: 0 };
  const bar = new SingleBar(
    {
      format: '{bar} {value}/{total}  {pass} passed, {fail} failed, {error} errors  {duration_formatted}',
      noTTYOutput: true,
      notTTYSchedule: 10_000,
      barsize: 30,
      // Leaves the terminal's modes alone, so that being killed cannot leave them changed.
      linewrap: true,
      gracefulExit: false,
    },
    Presets.shades_classic,
  );
  bar.start(total, 0, counts);
  return {
    add({ outcome }) {
      counts[outcome]++;
      bar.increment(counts);
    },
    stop: () => bar.stop(),
  };
}
