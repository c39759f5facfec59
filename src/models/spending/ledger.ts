// Keeps a run within its budget, across parallel calls and crashes. A call is written to `spending.jsonl` before it is
// sent, and counts at its ceiling (the most that it can cost) until a second line gives its bill.
//
// With a budget of 10,000 tokens and ceilings of 4,000, two calls start and a third waits. When the first is billed
// 1,000, the third starts. If the process dies instead, the next one finds 8,000 spent.
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { appendFileSync, existsSync } from 'node:fs';
import { z } from 'zod';
import { type Money, moneySchema, NO_USAGE, type Usage, usageSchema } from '../../records/episode.js';
import { readLog } from '../../records/folder.js';
import { sumByCurrency } from '../../records/money.js';
import { FORMAT } from '../../records/run.js';
import { type Budget, formatBudget } from './budget.js';
import { ModelError } from '../model.js';

export const chargeSchema = z.object({ usage: usageSchema, cost: moneySchema.nullable() });
export type Charge = z.infer<typeof chargeSchema>;

/** A call is written down before it is sent, and again once its bill is known; the later line stands. */
const entrySchema = z.object({
  format: z.literal(FORMAT),
  id: z.string(),
  model: z.string(),
  /** Null for a call that was refused. */
  charge: chargeSchema.nullable(),
  /** The most that it can have cost, for as long as its bill is unknown. */
  ceiling: chargeSchema.optional(),
});
type Entry = z.infer<typeof entrySchema>;

/** Everything paid for, probes and earlier attempts at the same run included. */
export interface Spent {
  calls: number;
  /** Those whose reply never came whole. Each counts as its estimated input. */
  lost: number;
  usage: Usage;
  /** One sum a currency; null if any call has no price. */
  cost: Money[] | null;
}

/** What a call came to: `free` if it was refused, and `lost` if nobody knows. */
export const billSchema = z.union([chargeSchema, z.enum(['free', 'lost'])]);
export type Bill = z.infer<typeof billSchema>;
export type Settle = (bill: Bill) => void;

function addEntry(spent: Spent, { charge, ceiling }: Entry): Spent {
  if (!charge) return spent;
  const usage = { ...spent.usage, estimated: spent.usage.estimated || charge.usage.estimated };
  for (const part of ['input', 'output', 'cached', 'reasoning'] as const) usage[part] += charge.usage[part];
  if (charge.usage.cacheWrites) usage.cacheWrites = (usage.cacheWrites ?? 0) + charge.usage.cacheWrites;
  const cost = spent.cost && sumByCurrency([...spent.cost, charge.cost]);
  return { calls: spent.calls + 1, lost: spent.lost + (ceiling ? 1 : 0), usage, cost };
}

export class Ledger {
  private readonly unsettled = new Map<string, Entry>();
  /** Settled calls are only summed, so that a long run's memory stays flat. */
  private settled: Spent = { calls: 0, lost: 0, usage: NO_USAGE, cost: [] };
  private readonly events = new EventEmitter().setMaxListeners(0);
  /** In the budget's unit, with each unsettled call at its ceiling. */
  private committed = 0;
  private inFlight = 0;
  /** Once a call has been refused: the least budget that would have let it through. */
  budgetNeeded?: Budget;

  /** `reprice` serves calls that were recorded before their model had a price in the budget's currency. */
  constructor(
    readonly budget?: Budget,
    private readonly file?: string,
    private readonly reprice?: (model: string, usage: Usage) => Money | null,
  ) {
    if (!file || !existsSync(file)) return;
    // A line that a crash cut short does no harm: its call was never sent, or stands at its ceiling.
    for (const entry of readLog(entrySchema, file)) this.apply(entry);
  }

  /** Reserves a call's ceiling. If it does not fit, waits for the calls in flight, and then throws a `budget` error. */
  async open(model: string, estimate: Charge, ceiling: Charge, signal: AbortSignal): Promise<Settle> {
    const entry: Entry = { format: FORMAT, id: randomUUID(), model, charge: estimate, ceiling };
    const needed = this.amountOf(entry);
    while (this.budget && this.committed + needed > this.budget.amount) {
      if (this.inFlight === 0) throw this.exhausted(this.budget, needed);
      await once(this.events, 'settled', { signal }).catch(() => signal.throwIfAborted());
    }
    this.record(entry);
    this.inFlight++;
    return (bill) => {
      this.inFlight--;
      this.events.emit('settled');
      if (bill !== 'lost')
        this.record({ ...entry, charge: bill === 'free' ? null : bill, ceiling: undefined });
    };
  }

  spent(): Spent {
    return [...this.unsettled.values()].reduce(addEntry, this.settled);
  }

  private exhausted({ amount, unit }: Budget, needed: number): ModelError {
    this.budgetNeeded = { amount: this.committed + needed, unit };
    const [all, left, next] = [amount, Math.max(0, amount - this.committed), needed].map((part) =>
      formatBudget({ amount: part, unit }),
    );
    return new ModelError(
      'budget',
      (option) =>
        `The budget of ${all} has ${left} left, and the next call may take ${next}; raise ${option}.`,
      '--budget',
    );
  }

  private amountOf({ model, charge, ceiling }: Entry): number {
    const counted = ceiling ?? charge;
    if (!counted || !this.budget) return 0;
    const { usage, cost } = counted;
    if (this.budget.unit === 'tokens') return usage.input + usage.output;
    return (cost?.currency === this.budget.unit ? cost : this.reprice?.(model, usage))?.amount ?? 0;
  }

  private apply(entry: Entry): void {
    const earlier = this.unsettled.get(entry.id);
    this.committed += this.amountOf(entry) - (earlier ? this.amountOf(earlier) : 0);
    if (entry.ceiling) return void this.unsettled.set(entry.id, entry);
    this.unsettled.delete(entry.id);
    this.settled = addEntry(this.settled, entry);
  }

  private record(entry: Entry): void {
    // The line break goes first, to close any line that a crash left unfinished.
    if (this.file) appendFileSync(this.file, `\n${JSON.stringify(entry)}`);
    this.apply(entry);
  }
}
