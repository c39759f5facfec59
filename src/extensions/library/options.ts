import { basename } from 'node:path';
import type { Page } from 'playwright';
import { z } from 'zod';
import { UsageError } from '../../base/errors.js';
import { loopSettingsSchema } from '../../records/run.js';
import { apiSchema, effortSchema } from '../../records/request-settings.js';
import { RISKS } from './types.js';
import { isFile } from '../../base/files.js';

const LONGEST_TEXT = 100_000;

const checkedPages = new WeakSet<Page>();

const callback = z.custom((value) => typeof value === 'function', 'expected a function');
const count = z.int().positive();
const call = { maxSteps: count.max(500), signal: z.instanceof(AbortSignal), onStep: callback };
const permissions = { allow: z.array(z.enum(RISKS)), confirm: callback };

const schemas = {
  agent: {
    ...call,
    ...permissions,
    ...loopSettingsSchema.shape,
    model: z.string(),
    textModel: z.string(),
    baseUrl: z.string(),
    api: apiSchema,
    effort: effortSchema,
    params: z.record(z.string(), z.json()),
    headers: z.record(z.string(), z.string()),
    timeoutMs: count,
    maxOutput: count,
    prices: z.string(),
    budget: z.string('expected text such as "2USD" or "500k"'),
    route: z.union(
      [z.string(), z.looseObject({ name: z.string(), create: callback })],
      'expected a name, or what defineRoute gives',
    ),
    config: z.string(),
    scope: z.enum(['viewport', 'page']),
    sites: z.array(z.url({ protocol: /^https?$/, error: 'expected an address such as https://example.com' })),
    mask: z.array(z.string().min(1)),
    files: z.array(z.string()),
    cache: z.union([z.string().min(1), z.boolean()], 'expected a file name, or false'),
  },
  act: {
    ...call,
    ...permissions,
    data: z.record(
      z.string().regex(/^[A-Za-z_]\w*$/),
      z.union([z.string().max(LONGEST_TEXT), z.number()], 'expected text or a number'),
      'expected an object whose names are letters, digits and _',
    ),
    cache: z.boolean(),
  },
  call,
};

/** A misspelt option is refused, since it may be the one that was meant to limit or hide something. */
export function checkOptions(kind: keyof typeof schemas, options: unknown): void {
  const [issue] = z.strictObject(schemas[kind]).partial().safeParse(options).error?.issues ?? [];
  if (!issue) return;
  if (issue.code === 'unrecognized_keys')
    throw new UsageError(
      `Unknown option ${issue.keys.join(', ')}; choose from ${Object.keys(schemas[kind]).join(', ')}.`,
    );
  throw new UsageError(
    `Mend the option ${z.core.toDotPath(issue.path) || 'object'}: ${issue.message.replace('Invalid input: ', '')}.`,
  );
}

/** A model knows a file by its base name. */
export function checkFiles(paths: readonly string[] = []): void {
  const names = paths.map((path) => basename(path));
  const missing = paths.find((path) => !isFile(path));
  if (missing !== undefined) throw new UsageError(`There is no file ${missing} to upload; mend its path.`);
  const twin = names.find((name, at) => names.indexOf(name) < at);
  if (twin) throw new UsageError(`Two files to upload are called ${twin}; rename one.`);
}

export function checkText(name: string, text: unknown): void {
  if (typeof text !== 'string' || !text.trim() || text.length > LONGEST_TEXT)
    throw new UsageError(`Give ${name} in words, of at most ${LONGEST_TEXT} characters.`);
}

export async function checkPage(page: Page): Promise<void> {
  if (page.isClosed()) throw new UsageError('The page is closed; give the agent one that is open.');
  if (checkedPages.has(page)) return;
  if (page.context().browser()?.browserType().name() !== 'chromium')
    throw new UsageError('The agent reads pages through Chromium; launch with chromium, Chrome or Edge.');
  // Older versions of Playwright return nothing here, and so cannot remove the scripts that a call adds.
  const script = (await page.addInitScript(';')) as { dispose(): Promise<void> } | undefined;
  if (!script)
    throw new UsageError('This Playwright cannot take a script out of a page again; use 1.59 or later.');
  await script.dispose();
  checkedPages.add(page);
}
