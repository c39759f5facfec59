// What `import ... from 'routebench'` gives.
export * from './config/index.js';
export * from './extensions/library/index.js';
export * from './tasks/index.js';
export type * from './tasks/task.js';
