// Every command, in the order of `--help`. A command's file holds its flags, and loads the rest only when it is run.
import type { Command } from 'commander';
import { compareCommand } from './compare.js';
import { doCommand } from './do.js';
import { initCommand } from './init.js';
import { listCommand } from './list.js';
import { loginCommand } from './login.js';
import { mergeCommand } from './merge.js';
import { observeCommand } from './observe.js';
import { reportCommand } from './report.js';
import { runCommand } from './run.js';
import { serveCommand } from './serve.js';
import { verifyCommand } from './verify.js';
import { workerCommand } from './worker.js';

export const commands: Command[] = [
  runCommand,
  compareCommand,
  reportCommand,
  observeCommand,
  doCommand,
  initCommand,
  verifyCommand,
  loginCommand,
  listCommand,
  serveCommand,
  mergeCommand,
  workerCommand,
];
