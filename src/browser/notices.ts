import { truncate } from '../base/text.js';

const MAX_NOTICES = 8;
const LONGEST_QUOTE = 300;

/** Sentences for the model on what happened outside the page's picture. */
export class Notices {
  /** How many have ever been added. */
  count = 0;
  private readonly sentences = new Set<string>();

  add(sentence: string): void {
    this.count++;
    this.comment(sentence);
  }

  /** Adds a sentence that does not count as something having happened. */
  comment(sentence: string): void {
    if (this.sentences.size < MAX_NOTICES) this.sentences.add(sentence);
    else this.sentences.add('More such things happened.');
  }

  take(): string[] {
    const taken = [...this.sentences];
    this.sentences.clear();
    return taken;
  }
}

/** A dialog's message or a file's name on one line, without the loopback port that differs between runs. */
export function quote(text: string): string {
  return JSON.stringify(truncate(text.replace(/\b(localhost|127\.0\.0\.1):\d+/g, '$1'), LONGEST_QUOTE));
}
