import { stripVTControlCharacters } from 'node:util';
import type { PlayEnd } from '../../agent/loop.js';
import { CannotPlay, PlayerFailure } from '../../runner/player.js';
import type { Output } from './process.js';

/** How shells, Node and Python say that a program, or something that it imports, is not there. */
const MISSING =
  /^.*(Cannot find (module|package) |can't open file |No module named |is not recognized as an internal).*$/m;
/** A shell's codes for a command that cannot be run or found. */
const SHELL_CODES: unknown[] = [126, 127];

function lastLine(text: string): string {
  const lines = stripVTControlCharacters(text)
    .trim()
    .split(/[\r\n]/);
  return lines.at(-1)?.trim() ?? '';
}

function errorMessageIn({ stderr, both }: Output): string {
  // Node prints an error's message, then its stack; Python prints it last.
  const errors = stripVTControlCharacters(stderr).match(/^[\w.]*(Error|Exception)\b.*/gm);
  return (errors?.at(-1) ?? lastLine(stderr || both)).slice(0, 300);
}

/** The answer of a program that has exited. Throws if it crashed. `started` is whether it has ever run. */
export function readResult(exit: number | string, output: Output, started: boolean): PlayEnd {
  if (exit === 0) {
    const answer = lastLine(output.stdout);
    const reason = /^FAIL:(.*)/.exec(answer)?.[1];
    return reason === undefined ? { kind: 'finish', answer } : { kind: 'fail', reason: reason.trim() };
  }
  const how = typeof exit === 'number' ? `exited with code ${exit}` : `was ended by ${exit}`;
  const missing = MISSING.exec(output.stderr)?.[0].trim();
  const message = missing ?? errorMessageIn(output);
  if (!started && (missing !== undefined || SHELL_CODES.includes(exit)))
    throw new CannotPlay(`The agent cannot start (${message || `it ${how}`}); check the --agent command.`);
  throw new PlayerFailure('crash', `It ${how}${message && ` (${message})`}.`);
}
