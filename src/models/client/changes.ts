/** Lets callers wait until something that they depend on has changed. */
export class Changes {
  private waiting = new Set<() => void>();

  /** Resolves at the next `announce`, in the order of asking; rejects if the signal aborts first. */
  async next(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        this.waiting.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      this.waiting.add(wake);
      signal.addEventListener('abort', wake);
    });
    signal.throwIfAborted();
  }

  announce(): void {
    for (const wake of this.waiting) wake();
  }
}
