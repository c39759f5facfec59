// The copies of one app. An episode leases a copy, and a new one starts only when all are leased, so there are never
// more copies than episodes at a time.
import type { App } from '../task.js';
import { AppCopy, type AppSettings } from './copy.js';

export class AppPool implements App {
  private readonly all = new Set<AppCopy>();
  private readonly idle: AppCopy[] = [];
  private isCancelled = false;

  constructor(private readonly settings: AppSettings) {}

  /** A copy that nobody else has. Call its `prepare` before using it. */
  lease(): AppCopy {
    if (this.isCancelled) throw new Error('The app has been stopped.');
    const copy = this.idle.pop() ?? new AppCopy(this.settings);
    this.all.add(copy);
    return copy;
  }

  release(copy: AppCopy): void {
    this.idle.push(copy);
  }

  async start(): Promise<void> {
    const copy = this.lease();
    await copy.prepare().finally(() => this.release(copy));
  }

  cancelStarts(): void {
    this.isCancelled = true;
    for (const copy of this.all) copy.cancelStart();
  }

  async stop(): Promise<void> {
    this.cancelStarts();
    const copies = [...this.all];
    this.all.clear();
    await Promise.all(copies.map((copy) => copy.close()));
  }
}
