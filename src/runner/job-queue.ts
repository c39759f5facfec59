import type { EpisodeJob } from './episode.js';

/** Hands out jobs in order, but never two at once that share a backend. */
export class JobQueue {
  private readonly fresh: Iterator<EpisodeJob, undefined>;
  /** For each backend in use, the jobs that were passed over meanwhile. */
  private readonly waiting = new Map<string, EpisodeJob[]>();
  private readonly released: EpisodeJob[] = [];

  constructor(jobs: EpisodeJob[]) {
    this.fresh = jobs.values();
  }

  /** Nothing, when all that is left waits on a job under way. Whoever finishes that one takes the next. */
  take(): EpisodeJob | undefined {
    if (this.released.length > 0) return this.released.shift();
    for (let job = this.fresh.next().value; job; job = this.fresh.next().value) {
      const { backendKey } = job.task;
      if (backendKey === undefined) return job;
      if (this.waiting.get(backendKey)?.push(job)) continue;
      this.waiting.set(backendKey, []);
      return job;
    }
    return undefined;
  }

  done({ task: { backendKey } }: EpisodeJob): void {
    if (backendKey === undefined) return;
    const next = this.waiting.get(backendKey)?.shift();
    if (next) this.released.push(next);
    else this.waiting.delete(backendKey);
  }
}
