// What `import ... from 'routebench'` gives.
export * from './tasks/index.js';
export type * from './tasks/task.js';
