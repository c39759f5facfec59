import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { EXIT } from '../../src/base/errors.js';
import { packageRoot } from '../../src/base/paths.js';

/** Runs Node to its end and gives what it printed. */
export async function node(args: string[], goodExits: number[] = [EXIT.done]): Promise<string> {
  const child = spawn(process.execPath, args, { cwd: tmpdir(), stdio: ['ignore', 'pipe', 'pipe'] });
  const [printed, said] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (!goodExits.includes(child.exitCode ?? -1))
    throw new Error(`${args.join(' ')} failed:\n${said.slice(-2000)}`);
  return printed;
}

/** The built program, as an installed `routebench` starts it. */
export function routebench(...args: string[]): Promise<string> {
  // Any verdict is a finished comparison.
  const verdicts = args[0] === 'compare' ? [EXIT.done, EXIT.regression, EXIT.incomplete] : undefined;
  return node([join(packageRoot, 'dist', 'src', 'cli', 'main.js'), ...args], verdicts);
}
