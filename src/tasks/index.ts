// What a task file imports.
export { type ExpectedAnswer, date, number, text, values, version } from './compare/answers.js';
export { answered, type Check, did, didLast, didOnly, gaveUp, never } from './checks.js';
export { defineTask, type Setup, type TaskDefinition } from './define.js';
export type {
  EndContext,
  HookContext,
  PageScript,
  ScriptContext,
  TaskEntry,
  TaskFile,
} from './files/schema.js';
export type { Random } from './random.js';
