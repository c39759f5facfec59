import { basename } from 'node:path';
import type { FileChooser, Page } from 'playwright';
import { ActionFailure, type ResolvedTarget } from '../driver-types.js';
import type { InputContext } from './context.js';
import { type Notices, quote } from '../notices.js';
import { click } from './pointer.js';

/** Replaces the system's file chooser, which no screenshot shows. Only the task's files can be chosen. */
export class Uploads {
  private onChooser?: (chooser: FileChooser) => void;

  constructor(
    private readonly paths: string[],
    private readonly notices: Notices,
  ) {}

  /** Keeps the chooser of `page` from opening. Returns the function that stops this. */
  intercept(page: Page): () => void {
    const opened = (chooser: FileChooser): void => {
      if (this.onChooser) this.onChooser(chooser);
      else this.notices.add(`That asks for a file. ${this.instructions()}`);
    };
    page.on('filechooser', opened);
    return () => page.off('filechooser', opened);
  }

  pathOf(name: string): string | undefined {
    return this.paths.find((path) => basename(path) === name.trim());
  }

  /** Clicks a file field, or the button that stands for one, and chooses the named file. */
  async choose(input: InputContext, target: ResolvedTarget, name: string): Promise<void> {
    const path = this.pathOf(name);
    if (!path) throw new ActionFailure(`That field takes a file. ${this.instructions()}`);
    let chooser: FileChooser | undefined;
    this.onChooser = (opened) => (chooser = opened);
    try {
      await click(input, target);
      await input.settle();
    } finally {
      this.onChooser = undefined;
    }
    if (!chooser) throw new ActionFailure('That does not ask for a file.');
    await chooser.setFiles(path);
  }

  private instructions(): string {
    if (this.paths.length === 0) return 'There are no files to upload.';
    return `To upload one, type its name into it: ${this.paths.map((path) => quote(basename(path))).join(', ')}.`;
  }
}
