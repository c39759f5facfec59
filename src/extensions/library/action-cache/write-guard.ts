// When a replay has placed an order and the page then looks wrong, the model takes over, and may well press the same
// button. It is told not to, and this guard makes sure: a replayed step that sent a write is not taken again.
import type { Request } from 'playwright';
import { targetsOf } from '../../../actions/index.js';
import { ActionFailure } from '../../../browser/driver-types.js';
import { mayChangeData } from '../../../browser/settle/network-activity.js';
import { type CachedAction, digest, type Locator } from './entry.js';

const TICKABLE = /^(checkbox|radio|switch)$/;

const kindOf = (action: CachedAction): string =>
  digest(
    action.verb,
    targetsOf<Locator | undefined>(action).map((target) => [target?.role, target?.name]),
  );

export class WriteGuard {
  /** The keys of the replayed steps in order, and of those among them that wrote. */
  private readonly replayed: string[] = [];
  private readonly writes = new Set<string>();
  /** The kinds of the recorded steps that the replay did not reach. Absent until the model takes over. */
  private remaining?: string[];

  /** To be called with each request that the page makes during the replay. */
  readonly onRequest = (request: Request): void => {
    const step = this.replayed.at(-1);
    if (step && mayChangeData(request)) this.writes.add(step);
  };

  /** `recorded` are all of the entry's steps. */
  endReplay(recorded: (CachedAction | undefined)[]): void {
    this.remaining = recorded.slice(this.replayed.length).flatMap((action) => (action ? kindOf(action) : []));
  }

  /** Called before each action. `key` is equal for two actions that do the same to the same control. */
  check(action: CachedAction, key: string): void {
    if (!this.remaining) return void this.replayed.push(key);
    // A goal such as "add two" was recorded with the step twice, so its second time is no repeat.
    const planned = this.remaining.indexOf(kindOf(action));
    if (planned >= 0) this.remaining.splice(planned, 1);
    else if (this.writes.has(key))
      throw new ActionFailure(
        'That has been done for you already and the site has received it, so it was not done again.',
      );
    // Once a form holds something new, sending it is another write.
    const isInput =
      action.verb === 'type' ||
      action.verb === 'select' ||
      targetsOf<Locator | undefined>(action).some((target) => TICKABLE.test(target?.role ?? ''));
    if (isInput && !this.replayed.includes(key)) this.writes.clear();
  }
}
