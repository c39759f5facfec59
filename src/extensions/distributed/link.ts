import type { Redis } from 'ioredis';
import { messageOf, UsageError } from '../../base/errors.js';
import { readEnvironment } from '../../base/environment.js';
import { type Address, parseAddress, PASSWORD_VARIABLE } from './address.js';
import { loadBullMQ, loadIORedis } from './libraries.js';
import { PREFIX } from './protocol.js';

const CONNECT_MS = 4000;
const RECONNECT_MS = 250;
/** A connection that owes an answer and is silent for this long is dead, though nobody closed it. */
const SILENT_MS = 15_000;

export type Say = (line: string) => void;

/**
 * A process's connections to Redis. Redis only carries things, and may lose any of them: a command that cannot be
 * sent fails at once, and whoever needs it sends it again.
 */
export class Link {
  readonly commands: Redis;
  private readonly subscriber: Redis;
  private readonly listeners = new Map<string, (message: string) => void>();
  private readonly reported = new Set<string>();
  private isUp = false;

  private constructor(
    readonly address: Address,
    private readonly say: Say,
  ) {
    const { Redis } = loadIORedis();
    const options = {
      ...this.options,
      lazyConnect: true,
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      socketTimeout: SILENT_MS,
    };
    [this.commands, this.subscriber] = [new Redis(options), new Redis(options)];
    this.subscriber.on('message', (channel: string, message: string) =>
      this.listeners.get(channel)?.(message),
    );
  }

  /** Throws a UsageError within seconds if BullMQ is missing, or Redis cannot be used. */
  static async open(url: string, say: Say): Promise<Link> {
    const address = parseAddress(url, readEnvironment());
    loadBullMQ();
    const link = new Link(address, say);
    try {
      await link.connect();
      return link;
    } catch (error) {
      link.close();
      const cause = (error as NodeJS.ErrnoException).code ?? link.describe(error);
      const denial = /NOAUTH|WRONGPASS/.exec(cause)?.[0];
      const remedy = denial
        ? `give its password in ${PASSWORD_VARIABLE}`
        : 'check the address, and that Redis 6.2 or later runs there';
      throw new UsageError(`Cannot use Redis at ${address.name} (${denial ?? cause}); ${remedy}.`);
    }
  }

  /** For BullMQ's own connections too. */
  get options(): Address['options'] & { retryStrategy: () => number; disconnectTimeout: number } {
    return { ...this.address.options, retryStrategy: () => RECONNECT_MS, disconnectTimeout: 0 };
  }

  /** Gives nothing if the work fails. An outage is said once, and so is each refusal, such as for lack of memory. */
  async attempt<T>(work: (redis: Redis) => Promise<T>): Promise<T | undefined> {
    try {
      return await work(this.commands);
    } catch (error) {
      const cause = this.describe(error);
      const isRefusal = error instanceof Error && error.name === 'ReplyError' && !cause.startsWith('LOADING');
      const kind = cause.split(' ', 1)[0] ?? '';
      if (isRefusal && !this.reported.has(kind))
        this.say(`Redis refused a command (${cause}); trying again.`);
      if (isRefusal) this.reported.add(kind);
      return undefined;
    }
  }

  async send(channel: string, message: object): Promise<void> {
    await this.attempt((redis) => redis.publish(channel, JSON.stringify(message)));
  }

  /** Safe to repeat, which mends a subscription that an outage cut short. */
  async listen(channel: string, listener: (message: string) => void): Promise<void> {
    this.listeners.set(channel, listener);
    await this.attempt(() => this.subscriber.subscribe(channel));
  }

  async stopListening(channel: string): Promise<void> {
    this.listeners.delete(channel);
    await this.attempt(() => this.subscriber.unsubscribe(channel));
  }

  close(): void {
    this.isUp = false;
    this.commands.disconnect();
    this.subscriber.disconnect();
  }

  private async connect(): Promise<void> {
    const both = [this.commands, this.subscriber];
    await new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`no answer in ${CONNECT_MS / 1000} s`)), CONNECT_MS).unref();
      // The event has the cause, where `connect` says only that it failed. Later errors are outages, said below.
      for (const redis of both) redis.on('error', reject);
      Promise.all(both.map((redis) => redis.connect()))
        // A replica, a Redis before 6.2, or a user who may not publish, is found now.
        .then(() => this.commands.multi().getdel(`${PREFIX}:test`).publish(`${PREFIX}:test`, '').exec())
        .then(resolve, reject);
    });
    this.isUp = true;
    const turns = (isUp: boolean, news: string) => (): void => {
      if (this.isUp !== isUp) this.say(news);
      this.isUp = isUp;
    };
    this.commands.on(
      'close',
      turns(false, `Lost Redis at ${this.address.name}; waiting for it to come back.`),
    );
    this.commands.on('ready', turns(true, 'Redis is back.'));
  }

  /** Redis quotes the arguments of a command that it does not know, and one may be the password. */
  private describe(error: unknown): string {
    const { password } = this.address.options;
    const [first = error] = (error as { previousErrors?: unknown[] }).previousErrors ?? [];
    const words = messageOf(first).replace(/\.$/, '');
    return password ? words.replaceAll(password, '[password]') : words;
  }
}
