import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as BullMQ from 'bullmq';
import type * as IORedis from 'ioredis';
import { readEnvironment } from '../../base/environment.js';
import { messageOf, UsageError } from '../../base/errors.js';
import { packageRoot } from '../../base/paths.js';
import { type Address, parseAddress, PASSWORD_VARIABLE } from './address.js';

const CONNECT_MS = 4000;
const RECONNECT_MS = 250;
/** A connection that waits this long for an answer is reopened. BullMQ's blocking reads last at most 10 s. */
const SOCKET_TIMEOUT_MS = 15_000;

export type Log = (line: string) => void;

/** A checkout installs the libraries in `queue/`. An installed package has no such folder, and finds its host project's. */
function loadLibrary(name: 'bullmq' | 'ioredis'): unknown {
  const manifest = join(packageRoot, 'queue', 'package.json');
  const require = createRequire(manifest);
  try {
    if ((require(`${name}/package.json`) as { version: string }).version.startsWith('6.'))
      return require(name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
  }
  const command = existsSync(manifest) ? 'npm run setup:queue' : 'npm install bullmq@6 ioredis@6';
  throw new UsageError(`A queue needs BullMQ 6 and ioredis 6; install them with: ${command}`);
}

/**
 * BullMQ, with its `reconnect` replaced. The original (as of 6.9) reopens a connection that was closed while it waited
 * for Redis to come back, and nothing closes that connection again, so the process can never exit.
 */
function loadBullMQ(): typeof BullMQ {
  const bullmq = loadLibrary('bullmq') as typeof BullMQ;
  bullmq.RedisConnection.prototype.reconnect = async function (this: BullMQ.RedisConnection): Promise<void> {
    const client = await this.client;
    while (client.status !== 'ready') {
      await sleep(RECONNECT_MS);
      if (this.closing) return;
      // In every other state, ioredis is already trying.
      if (client.status === 'end') await client.connect().catch(() => {});
    }
  };
  return bullmq;
}

/** A process's connection to Redis. During an outage its commands fail at once, and callers send them again later. */
export class RedisConnection {
  readonly bullmq = loadBullMQ();
  /** BullMQ opens connections of its own with these. Their commands wait for an outage to end. */
  readonly options;
  readonly client: IORedis.Redis;
  isUp = false;
  /** When the connection was last lost or regained, by `performance.now()`. */
  changedAt = -Infinity;
  private readonly loggedRefusals = new Set<string>();

  private constructor(
    readonly address: Address,
    private readonly log: Log,
  ) {
    const timing = {
      retryStrategy: () => RECONNECT_MS,
      socketTimeout: SOCKET_TIMEOUT_MS,
      disconnectTimeout: 0,
    };
    this.options = { ...address.options, ...timing };
    this.client = new (loadLibrary('ioredis') as typeof IORedis).Redis({
      ...this.options,
      lazyConnect: true,
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
    });
  }

  /** Throws a UsageError within seconds if BullMQ is missing, or Redis cannot be used. */
  static async open(url: string, log: Log): Promise<RedisConnection> {
    const redis = new RedisConnection(parseAddress(url, readEnvironment()), log);
    try {
      await redis.connect();
      return redis;
    } catch (error) {
      redis.close();
      const cause = (error as NodeJS.ErrnoException).code ?? redis.describe(error);
      const denial = /NOAUTH|WRONGPASS/.exec(cause)?.[0];
      const remedy = denial
        ? `give its password in ${PASSWORD_VARIABLE}`
        : 'check the address, and that Redis 6.2 or later runs there';
      throw new UsageError(`Cannot use Redis at ${redis.address.name} (${denial ?? cause}); ${remedy}.`);
    }
  }

  /** A BullMQ queue on this connection. It sends nothing as it starts, because a failed start is never retried. */
  openQueue(name: string, prefix: string): BullMQ.Queue {
    const quietStart = { skipWaitingForReady: true, skipVersionCheck: true, skipMetasUpdate: true };
    return new this.bullmq.Queue(name, { connection: this.client, prefix, ...quietStart }).on(
      'error',
      () => {},
    );
  }

  /** Returns undefined if the work fails. Each kind of refusal by Redis, such as lack of memory, is logged once. */
  async attempt<T>(work: (client: IORedis.Redis) => Promise<T>): Promise<T | undefined> {
    try {
      return await work(this.client);
    } catch (error) {
      if (!(error instanceof Error) || error.name !== 'ReplyError') return undefined;
      const [kind = ''] = error.message.split(' ');
      if (!this.loggedRefusals.has(kind))
        this.log(`Redis refused a command (${this.describe(error)}); trying again.`);
      this.loggedRefusals.add(kind);
      return undefined;
    }
  }

  close(): void {
    this.isUp = false;
    this.client.disconnect();
  }

  private async connect(): Promise<void> {
    const { client, address } = this;
    await new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`no answer in ${CONNECT_MS / 1000} s`)), CONNECT_MS).unref();
      // The event has the cause, whereas `connect` says only that it failed.
      client.on('error', reject);
      // GETDEL fails on a read-only replica, and on a Redis before 6.2.
      client
        .connect()
        .then(() => client.getdel('routebench:test'))
        .then(resolve, reject);
    });
    this.isUp = true;
    client.on('close', () =>
      this.change(false, `Lost Redis at ${address.name}; waiting for it to come back.`),
    );
    client.on('ready', () => this.change(true, 'Redis is back.'));
  }

  private change(isUp: boolean, message: string): void {
    if (this.isUp === isUp) return;
    this.isUp = isUp;
    this.changedAt = performance.now();
    this.log(message);
  }

  /** Redis quotes the arguments of a command that it does not know, and one may be the password. */
  private describe(error: unknown): string {
    const { password } = this.address.options;
    const message = messageOf(error).replace(/\.$/, '');
    return password ? message.replaceAll(password, '[password]') : message;
  }
}
