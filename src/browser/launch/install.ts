import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFolder, packageVersion } from '../../base/paths.js';
import { type Machine, onPath, playwrightBuilds } from './find.js';

/** Playwright itself would try five times, for 30 s each, behind a firewall that drops packets. */
const FIRST_BYTE_MS = 15_000;

const playwrightCli = (): string => join(packageFolder('playwright'), 'cli.js');
const downloadArguments = (headed: boolean): string[] => [
  'install',
  headed ? '--no-shell' : '--only-shell',
  'chromium',
];
const npx = (args: string[]): string => `npx playwright@${packageVersion('playwright')} ${args.join(' ')}`;

/** Fetches Playwright's build, showing only its progress. A failure is printed, not thrown, since a system package may still work. */
export async function downloadBrowser(
  headed: boolean,
  { env }: Machine,
  timeoutMs = FIRST_BYTE_MS,
): Promise<void> {
  console.error("No browser was found, so Playwright's Chromium is being downloaded (only needed once)...");
  const child = spawn(process.execPath, [playwrightCli(), ...downloadArguments(headed)], {
    // Left to itself, the installer deletes builds that it takes to be unused.
    env: { ...env, PLAYWRIGHT_SKIP_BROWSER_GC: '1', PLAYWRIGHT_DOWNLOAD_NO_PROGRESS: '' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const timer = setTimeout(() => child.kill(), timeoutMs);
  let cause: string | undefined;
  child.stderr.on('data', (data) => (cause ??= /^\w*Error: (.*)/m.exec(String(data))?.[1]));
  child.stdout.on('data', (data) => {
    for (const [progress] of String(data).matchAll(/\d+% of .*/g)) {
      clearTimeout(timer);
      console.error(`  ${progress}`);
    }
  });
  const [code] = (await once(child, 'exit')) as [number | null];
  clearTimeout(timer);
  if (code !== 0) console.error(`The download failed: ${cause ?? 'the server did not answer'}`);
}

/** The commands that root would type to get a working browser, where we know them. */
function systemCommands(headed: boolean, machine: Machine): string[][] | undefined {
  if (machine.platform !== 'linux') return undefined;
  if (onPath('apt-get', machine)) {
    const { shell, full } = playwrightBuilds(machine);
    // A downloaded build that does not start lacks only its libraries.
    if (headed ? full : (shell ?? full))
      return [[process.execPath, playwrightCli(), 'install-deps', 'chromium']];
    // Ubuntu's package is only a pointer to a snap, which does not run in a container.
    if (existsSync('/etc/os-release') && /^ID=ubuntu$/m.test(readFileSync('/etc/os-release', 'utf8')))
      return undefined;
    const name = headed ? 'chromium' : 'chromium-headless-shell';
    return [
      ['apt-get', 'update'],
      ['apt-get', 'install', '-y', '--no-install-recommends', name],
    ];
  }
  const command = [
    ['dnf', 'install', '-y', 'chromium'],
    ['apk', 'add', 'chromium'],
    ['pacman', '-S', '--noconfirm', 'chromium'],
    ['zypper', '--non-interactive', 'install', 'chromium'],
  ].find(([program = '']) => onPath(program, machine));
  return command && [command];
}

const commandLine = (commands: string[][], prefix = ''): string =>
  commands
    .map((words) => prefix + words.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' '))
    .join(' && ');

/** Needs root. A failure shows in the package manager's own output. */
export async function installSystemBrowser(headed: boolean, machine: Machine): Promise<void> {
  const commands = systemCommands(headed, machine);
  if (!commands) return;
  console.error(
    `Running as root with no working browser, so installing system packages: ${commandLine(commands)}`,
  );
  for (const [program = '', ...args] of commands) {
    const env = { ...machine.env, DEBIAN_FRONTEND: 'noninteractive' };
    await once(spawn(program, args, { env, stdio: ['ignore', 2, 2] }), 'exit');
  }
}

/** What a person can type to get a browser. */
export function installCommand(headed: boolean, machine: Machine, root: boolean): string {
  const commands = systemCommands(headed, machine);
  return commands ? commandLine(commands, root ? '' : 'sudo ') : npx(downloadArguments(headed));
}
