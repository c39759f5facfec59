import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as BullMQ from 'bullmq';
import type * as IORedis from 'ioredis';
import { UsageError } from '../../base/errors.js';
import { packageRoot } from '../../base/paths.js';

/** A checkout installs them beside this file. An installed package has no such file, and finds its host project's. */
const manifest = join(packageRoot, 'queue', 'package.json');
const require = createRequire(manifest);

function load(name: string, major: number): unknown {
  try {
    if (parseInt((require(`${name}/package.json`) as { version: string }).version) === major)
      return require(name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
  }
  const command = existsSync(manifest) ? 'npm run setup:queue' : 'npm install bullmq@6 ioredis@6';
  throw new UsageError(
    `A queue needs BullMQ 6 and ioredis 6, which one machine does not; get them with: ${command}`,
  );
}

export const loadBullMQ = (): typeof BullMQ => load('bullmq', 6) as typeof BullMQ;
export const loadIORedis = (): typeof IORedis => load('ioredis', 6) as typeof IORedis;
