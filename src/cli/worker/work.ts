import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT, messageOf } from '../../base/errors.js';
import { type Offer, readOffers, sweep } from '../../extensions/distributed/board.js';
import { CUT, Line } from '../../extensions/distributed/line.js';
import { Link } from '../../extensions/distributed/link.js';
import { interruption } from '../interrupt.js';
import { say } from '../run/progress.js';
import type { WorkerFlags } from '../worker.js';

const LOOK_MS = 500;

/** The oldest run that this worker has not refused; nothing if it is interrupted first. */
async function nextOffer(link: Link, refused: Set<string>, signal: AbortSignal): Promise<Offer | undefined> {
  for (let looks = 0; !signal.aborted; looks++) {
    const offer = (await readOffers(link))?.find(({ run }) => !refused.has(run));
    if (offer) return offer;
    if (looks === 0) say(`Waiting for a run on Redis at ${link.address.name}.`);
    await sleep(LOOK_MS);
  }
  return undefined;
}

/** The `worker` command: serves one run after another. Returns the exit code. */
export async function work(flags: WorkerFlags): Promise<number> {
  const link = await Link.open(flags.queue, say);
  const signal = interruption();
  const refused = new Set<string>();
  let line: Line | undefined;
  signal.addEventListener('abort', () => line?.cut(CUT.left));
  try {
    // Playwright takes long to load, so Redis is tried first.
    const { serveRun } = await import('./serve.js');
    for (let offer; (offer = await nextOffer(link, refused, signal)) && !signal.aborted;) {
      const { run } = offer;
      line = new Line(link, offer);
      const refusal = await serveRun(line, flags, say);
      say(refusal === undefined ? messageOf(line.signal.reason) : `Refused a run: ${refusal}`);
      if (refusal !== undefined) refused.add(run);
      const isOver = (await readOffers(link))?.every((each) => each.run !== run);
      // BullMQ may have written to the queue after its coordinator cleared up.
      if (isOver) await sweep(link, run);
      if (flags.once && refusal !== undefined) return EXIT.usage;
      if (flags.once && isOver) break;
    }
    return EXIT.done;
  } finally {
    link.close();
  }
}
