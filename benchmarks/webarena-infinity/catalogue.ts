// The benchmark's apps and tasks, as its repository lists them.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, UsageError } from '../../src/base/errors.js';
import { readText } from '../../src/base/files.js';

const TASK_LIST = 'real-tasks.json';

/**
 * The day that each app takes for today. Its data, its tasks ("overdue", "tomorrow") and the dates written into its
 * verifiers belong to the day on which it was made, and the apps were made on different days.
 */
const TODAY: Record<string, string> = {
  'elation-clinical-records': '2026-03-08',
  'elation-patient-communication': '2026-03-02',
  'elation-prescriptions': '2026-03-06',
  gmail: '2026-02-25',
  'gitlab-plan-and-track': '2026-02-28',
  'handshake-career-exploration': '2026-03-07',
  'linear-account-settings': '2026-03-06',
  'superhuman-general': '2026-03-07',
  'xero-invoicing': '2026-03-06',
};
const USUAL_TODAY = '2026-03-08';

const taskListSchema = z.array(
  z.object({ id: z.string(), difficulty: z.string(), instruction: z.string(), verify: z.string() }),
);

export interface App {
  name: string;
  folder: string;
  /** The moment at which its episodes start, in ISO form. */
  date: string;
  tasks: AppTask[];
}

export interface AppTask {
  /** Such as `gmail.task_e1`. */
  id: string;
  /** The benchmark's own id, which is unique only within an app. */
  idInApp: string;
  difficulty: string;
  instruction: string;
  verifierFile: string;
}

/** apps/ also holds manuals and experiments, which have no task list. */
export function appNames(repository: string): string[] {
  const apps = join(repository, 'apps');
  const names = existsSync(apps) ? readdirSync(apps) : [];
  return names.filter((name) => existsSync(join(apps, name, TASK_LIST))).sort();
}

/** Every app with every task, the broken ones included. */
export function readApps(repository: string): App[] {
  return appNames(repository).map((name) => {
    const folder = join(repository, 'apps', name);
    const tasks = readTaskList(join(folder, TASK_LIST)).map(({ id, difficulty, instruction, verify }) => ({
      id: `${name}.${id}`,
      idInApp: id,
      difficulty,
      instruction,
      verifierFile: join(folder, verify),
    }));
    const needed = [join(folder, 'index.html'), ...tasks.map(({ verifierFile }) => verifierFile)];
    const missing = needed.find((path) => !existsSync(path));
    if (missing)
      throw new UsageError(`${missing} is missing; restore it from WebArena-Infinity's repository.`);
    return { name, folder, date: `${TODAY[name] ?? USUAL_TODAY}T12:00:00Z`, tasks };
  });
}

function readTaskList(file: string): z.infer<typeof taskListSchema> {
  try {
    return taskListSchema.parse(JSON.parse(readText(file)));
  } catch (error) {
    const cause =
      error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, ' ') : messageOf(error);
    throw new UsageError(`${file} is not a list of WebArena-Infinity's tasks (${cause}).`);
  }
}
