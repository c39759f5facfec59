import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { packageRoot } from '../base/paths.js';
import { UsageError } from '../base/errors.js';
import { mistakesError, mistakesInCode } from '../base/field-errors.js';
import { type Solution, solutionSchema } from '../mock/solution.js';
import { type Check, CHECKER_VERSION, judge } from './checks.js';
import { codeOf, sourceOf, taskFingerprint } from '../base/fingerprint.js';
import { SHARED_PAGES } from './public-files.js';
import { type Random, seededRandom } from './random.js';
import { sealFor } from './sealed-site.js';
import type { Backend, Task } from './task.js';

/** What one seed makes of a task. */
export interface Setup extends Backend {
  /** A value for each `{name}` in the goal. */
  params?: Record<string, string | number>;
  /** All must hold. */
  checks: Check[];
}

export interface TaskDefinition extends Pick<Task, 'id' | 'category' | 'about'> {
  /** `import.meta.url`: the code in the task's file is part of its fingerprint. */
  source: string;
  /** A folder with an index.html: its name under test_pages/, or its file URL. */
  pages: string | URL;
  /** The sentence that the model is given, with `{name}` for each parameter. */
  goal: string;
  setup(random: Random): Setup;
  solution?: Solution;
  visual?: boolean;
  weight?: number;
  maxSteps?: number;
}

/** These seeds' set-ups go into the fingerprint, so that it changes with any data that the task's file imports. */
const SAMPLE_SEEDS = [1, 2, 3];

function fillGoal({ id, goal }: TaskDefinition, params: Setup['params'] = {}): string {
  return goal.replace(/\{(\w+)\}/g, (slot, name: string) => {
    if (Object.hasOwn(params, name)) return String(params[name]);
    throw new UsageError(`The goal of task "${id}" has ${slot}; return it from setup in params.`);
  });
}

function setUp(definition: TaskDefinition, seed: number): Setup & { goal: string } {
  const setup = definition.setup(seededRandom(`${definition.id}:${seed}`));
  if (!setup.checks?.some(({ kind }) => kind === 'answer' || kind === 'state'))
    throw new UsageError(
      `Task "${definition.id}" has no check that doing nothing would fail; add answered() or did() to its checks.`,
    );
  return { ...setup, goal: fillGoal(definition, setup.params) };
}

/** A set-up as plain data. A user's own kind of check is known only by what it says when nothing was done. */
function sampleOf(definition: TaskDefinition, seed: number): unknown {
  const { goal, data, checks } = setUp(definition, seed);
  return [
    goal,
    data,
    checks.map((check) => [check.kind, check.expects ?? check.fault({ kind: 'over' }, [])]),
  ];
}

function checkSolution({ id, solution = [] }: TaskDefinition): void {
  const mistakes = mistakesInCode(solutionSchema, solution).map(
    ({ field, message }) => `Task "${id}": ${z.core.toDotPath(['solution', ...field])}: ${message}`,
  );
  if (mistakes.length > 0) throw mistakesError(mistakes);
}

export function defineTask(definition: TaskDefinition): Task {
  const { id, category, about, goal, solution, visual = false, weight = 1, maxSteps = 15 } = definition;
  const { pages } = definition;
  const folder = pages instanceof URL ? fileURLToPath(pages) : resolve(packageRoot, 'test_pages', pages);
  let fingerprint: string | undefined;
  // Refuse a faulty task as it loads, not part-way through a paid run.
  setUp(definition, 1);
  checkSolution(definition);

  return {
    id,
    category,
    about,
    visual,
    weight,
    maxSteps,
    script: solution && { goal, solution },
    get fingerprint() {
      return (fingerprint ??= taskFingerprint(
        CHECKER_VERSION,
        [folder, SHARED_PAGES],
        [codeOf(sourceOf(definition.source)), SAMPLE_SEEDS.map((seed) => sampleOf(definition, seed))],
      ));
    },
    async open(seed, options) {
      const setup = setUp(definition, seed);
      const { serveSite } = await import('./server.js');
      // Only our own pages have the bundles that a seal needs.
      const seal = options?.sealed && typeof pages === 'string' ? sealFor(folder) : undefined;
      const site = await serveSite(folder, setup, seal?.guard);
      return {
        url: site.url,
        initScript: seal?.initScript(site.url),
        goal: setup.goal,
        check: (ending) => Promise.resolve(judge(setup.checks, ending, site.events)),
        close: () => site.close(),
      };
    },
  };
}
