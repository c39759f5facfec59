import type { Task } from '../../src/tasks/task.js';
import packageSearch from './dom/package-search.js';

export const builtInTasks: Task[] = [packageSearch];
