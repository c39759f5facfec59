// The copies of one app. An episode leases a copy, and a new one starts only when all are leased, so there are never
// more copies than episodes at a time.
import type { App } from '../task.js';
import { AppCopy, type AppSettings } from './copy.js';

export class AppPool implements App {
  private readonly all = new Set<AppCopy>();
  private readonly idle: AppCopy[] = [];
  private stopping?: Promise<unknown>;

  constructor(private readonly settings: AppSettings) {}

  /** A copy that nobody else has. Call its `prepare` before using it. */
  lease(): AppCopy {
    if (this.stopping) throw new Error('The app has been stopped.');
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

  async stop(): Promise<void> {
    await (this.stopping ??= Promise.all([...this.all].map((copy) => copy.close())));
  }
}
