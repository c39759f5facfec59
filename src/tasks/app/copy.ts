// One copy of a task file's `app`: a port, a private data folder, and the process that uses them.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { cp, mkdir, readdir, rm, stat } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UsageError } from '../../base/errors.js';
import { isFile } from '../../base/files.js';
import { cleanUpOnExit } from '../../base/processes/watchdog.js';
import { countdown } from '../../browser/timeouts.js';
import { SECRET_PLACEHOLDER, type Secrets } from '../../runtime/privacy/secrets.js';
import { AppProcess, whyNotReady } from './process.js';
import { type AppProxy, startAppProxy, withoutPort } from './proxy.js';

/** An `app` entry, with its paths resolved. */
export interface AppSettings {
  /** The file and line of the entry. */
  writtenAt: string;
  folder: string;
  run: string;
  ready: string;
  timeout: number;
  data?: string;
  /** What it inherits from this process. */
  inherited: NodeJS.ProcessEnv;
  /** Its own variables, which may name `${PORT}` and `${ROUTEBENCH_DATA}`. */
  env: Record<string, string>;
  /** Hides secrets and credentials in its log. */
  secrets: Pick<Secrets, 'hide'>;
}

/** Below the ports that systems hand out, so that no connection takes one while its app restarts. */
const PORTS = [20_000, 32_768] as const;
const HEALTH_TIMEOUT_MS = 10_000;
const portsInUse = new Set<number>();

async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(...PORTS);
    if (portsInUse.has(port)) continue;
    portsInUse.add(port);
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch (error) {
      if (!/^(EADDRINUSE|EACCES)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }
}

/** When each file in a folder, or one file, was last written. */
async function writeTimes(path: string): Promise<Map<string, number>> {
  const names = isFile(path) ? [''] : await readdir(path, { recursive: true });
  const files = names.map((name) => join(path, name)).filter(isFile);
  return new Map(await Promise.all(files.map(async (file) => [file, (await stat(file)).mtimeMs] as const)));
}

export class AppCopy {
  /** Whether an episode may have changed it since it started. */
  isDirty = false;
  proxy!: AppProxy;
  private port!: number;
  private readonly dataFolder = mkdtempSync(join(tmpdir(), 'routebench-app-'));
  private readonly forgetFolder = cleanUpOnExit({ folder: this.dataFolder });
  private process?: AppProcess;
  /** A wrapper such as nodemon outlives the server that it started. */
  private hasRefused = false;
  private isCancelled = false;
  private starting?: Promise<void>;
  private dataWriteTimes?: Map<string, number>;

  constructor(private readonly app: AppSettings) {}

  /** Its real address, for hooks, checks and people. */
  get origin(): string {
    return `http://localhost:${this.port}`;
  }

  /** What its command, and each command of its tasks, is told. */
  get variables(): Record<string, string> {
    return { PORT: String(this.port), ROUTEBENCH_DATA: this.dataFolder };
  }

  get hasDied(): boolean {
    return this.process?.ended !== undefined || this.hasRefused;
  }

  /** How it died, in a sentence. */
  async describeDeath(): Promise<string> {
    // A dying server stops listening a moment before it exits.
    const how = await this.process?.endsWithin(500);
    await this.process?.stop();
    const log = this.process?.log ?? [];
    const line =
      log.findLast((each) => /error|panic|fatal/i.test(each) && !/^\s+at /.test(each)) ?? log.at(-1);
    const said = line ? ` Its log says: ${line.trim()}` : '';
    const sentence = `The app ${how ?? 'stopped listening'} during the episode.${said}`;
    return this.withoutPort(this.app.secrets.hide(sentence)).slice(0, 400);
  }

  withoutPort(text: string): string {
    return withoutPort(text, this.port);
  }

  /** Makes it ready for an episode. Unless it is clean and answers, it starts afresh from `data`. */
  async prepare(): Promise<void> {
    const isClean = this.process && !this.isDirty && !this.hasDied;
    if (isClean && !(await whyNotReady(this.readyUrl, HEALTH_TIMEOUT_MS))) return;
    await (this.starting = this.start().finally(() => (this.starting = undefined)));
  }

  cancelStart(): void {
    this.isCancelled = true;
    if (this.starting) void this.process?.stop();
  }

  async close(): Promise<void> {
    this.cancelStart();
    await Promise.all([this.process?.stop(), this.starting?.catch(() => undefined)]);
    await this.proxy?.close();
    await rm(this.dataFolder, { recursive: true, force: true, maxRetries: 3 });
    this.forgetFolder();
    portsInUse.delete(this.port);
  }

  private get readyUrl(): URL {
    return new URL(this.app.ready, this.origin);
  }

  private async start(): Promise<void> {
    const { run, folder, inherited, env, timeout, writtenAt, secrets } = this.app;
    this.throwIfCancelled();
    await this.process?.stop();
    this.port ??= await freePort();
    // What an earlier start left listening would pass for the new one, with the last episode's work still in it.
    if (this.process && (await this.isListening()))
      throw new UsageError(
        `${writtenAt}: The app still answers after it was stopped; give a command that stays in the foreground.`,
      );
    this.proxy ??= await startAppProxy(this.port, () => (this.hasRefused = true));
    await this.restoreData();
    this.throwIfCancelled();

    const { variables } = this;
    const own = Object.entries(env).map(([name, value]): [string, string] => [
      name,
      value.replace(SECRET_PLACEHOLDER, (slot, used: string) => variables[used] ?? slot),
    ]);
    const command = process.platform === 'win32' ? run.replace(SECRET_PLACEHOLDER, '%$1%') : run;
    const all = { ...inherited, HOST: '127.0.0.1', ...Object.fromEntries(own), ...variables };
    this.process = new AppProcess(command, folder, all);
    const problem = await this.process.waitUntilReady(this.readyUrl, timeout);
    this.isDirty = this.hasRefused = false;
    if (!problem) return this.checkDataIsUnchanged();
    await this.process.stop();
    const { log } = this.process;
    const shown =
      log.length > 0 ? ['The end of its log:', ...log.map((line) => `  ${line}`)] : ['It printed nothing.'];
    throw new UsageError(
      secrets.hide([`${writtenAt}: The app did not start: ${problem}.`, ...shown].join('\n')),
    );
  }

  /** Whether its port is still answered after a generous time for a stopped server to let go of it. */
  private async isListening(): Promise<boolean> {
    const timeLeft = countdown(HEALTH_TIMEOUT_MS);
    while (!(await whyNotReady(this.readyUrl, HEALTH_TIMEOUT_MS))) {
      if (timeLeft() === 0) return true;
      await sleep(100);
    }
    return false;
  }

  private async restoreData(): Promise<void> {
    const { data, writtenAt } = this.app;
    try {
      await rm(this.dataFolder, { recursive: true, force: true, maxRetries: 3 });
      await mkdir(this.dataFolder, { mode: 0o700 });
      if (data === undefined) return;
      this.dataWriteTimes ??= await writeTimes(data);
      // A link is replaced by what it leads to, or every copy would write through it to the same file.
      const target = isFile(data) ? join(this.dataFolder, basename(data)) : this.dataFolder;
      await cp(data, target, { recursive: true, dereference: true, preserveTimestamps: true });
    } catch (error) {
      throw new UsageError(`${writtenAt}: Cannot copy the app's data: ${messageOf(error)}.`);
    }
  }

  /** An app whose settings hold the original's path ignores its copy, so episodes would share their data and keep it. */
  private async checkDataIsUnchanged(): Promise<void> {
    const { data, writtenAt } = this.app;
    if (data === undefined) return;
    const [changed] =
      [...(await writeTimes(data))].find(([file, at]) => this.dataWriteTimes?.get(file) !== at) ?? [];
    if (changed === undefined) return;
    await this.process?.stop();
    throw new UsageError(
      `${writtenAt}: ${changed} changed while the app ran, though the app must write only to its copy in $ROUTEBENCH_DATA; take the original's path out of the app's settings, or stop whatever else uses it.`,
    );
  }

  private throwIfCancelled(): void {
    if (this.isCancelled) throw new Error('The app has been stopped.');
  }
}
