import { launchBrowser } from '../../browser/launch/launch.js';
import { EXIT, messageOf, UsageError } from '../../base/errors.js';
import { AgentError, type Outcome } from '../../extensions/library/agent-error.js';
import { untilAborted } from '../../extensions/library/page-lock.js';
import { Engine } from '../../extensions/library/engine.js';
import { checkFiles, checkText } from '../../extensions/library/options.js';
import { connect, resolveRoute } from '../../extensions/library/connect.js';
import type { AgentOptions, Question } from '../../extensions/library/types.js';
import { NO_USAGE } from '../../records/episode.js';
import { prepareVisit } from '../../runtime/visit.js';
import { Secrets } from '../../runtime/privacy/secrets.js';
import type { DoFlags } from '../do.js';
import { interruption } from '../interrupt.js';
import { serveIfLocal, readData } from './inputs.js';
import { askPerson, type DoResult, showResult, showStep } from './terminal.js';

/** The model had its chance and did not reach the goal. A script must not carry on as if it had. */
const FAILURES: Outcome[] = ['gave-up', 'step-limit', 'loop', 'bad-replies'];

/** What `do` calls the fields of a task file. It has nothing like `signedIn`. */
const FIELD_NAMES: Record<string, string> = { url: 'the address', allow: '--site', signedIn: '' };
const nameOption = (option: string): string => FIELD_NAMES[option] ?? option;

async function agentOptionsOf(flags: DoFlags): Promise<AgentOptions> {
  const {
    textModel,
    baseUrl,
    budget,
    prices,
    maxOutput,
    scope,
    maxSteps,
    allow,
    mask,
    cache = false,
  } = flags;
  const [model, another] = flags.model ?? [];
  if (another) throw new UsageError('do plays with one model; give --model once.');
  let steps = 0;
  return {
    model,
    textModel,
    baseUrl,
    budget,
    prices,
    maxOutput,
    scope,
    maxSteps,
    allow,
    mask,
    cache,
    api: flags.api,
    effort: flags.effort,
    params: flags.param,
    headers: flags.header,
    actions: flags.actions,
    calls: flags.calls,
    memory: flags.memory,
    timeoutMs: flags.timeout && flags.timeout * 1000,
    route: await resolveRoute(flags),
    sites: flags.site,
    files: flags.file,
    onStep: (step) => showStep(step, step.skipped ? steps : ++steps),
  };
}

/** A failure to open the first page is the user's to fix, so it is thrown and not reported as an outcome. */
async function actOnPage(
  { page, load }: Awaited<ReturnType<typeof prepareVisit>>,
  url: string,
  options: AgentOptions,
  goal: string,
  data: Record<string, string>,
): Promise<DoResult> {
  let loading: Promise<void> | undefined;
  const engine = new Engine(page, options, nameOption, {
    sites: [url, ...(options.sites ?? [])],
    ownsContext: true,
    load: (driver) => (loading = untilAborted(load(driver), options.signal!)),
  });
  try {
    const { answer, cache, tokens, cost, trace } = await engine.act(goal, { data });
    return { outcome: 'done', answer, cache, tokens, cost, trace };
  } catch (error) {
    if (!(error instanceof AgentError)) throw error;
    await loading;
    const { outcome, message, tokens, cost, trace } = error;
    return { outcome, message, tokens, cost, trace };
  }
}

async function runGoal(
  address: string,
  goal: string,
  data: Record<string, string>,
  flags: DoFlags,
): Promise<DoResult> {
  checkText('the goal', goal);
  checkFiles(flags.file);
  const options = await agentOptionsOf(flags);
  // A replay needs no key; anything else should not open a browser only to find that there is none.
  connect(options, { dryRun: flags.cache !== undefined });
  const site = await serveIfLocal(address);
  const signal = interruption();
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  const confirm = canAsk ? (question: Question): Promise<boolean> => askPerson(question, signal) : undefined;
  let browser;
  try {
    browser = await launchBrowser(flags);
    signal.throwIfAborted();
    const visit = await prepareVisit(browser, { url: site.url, policy: { allow: flags.site } }, flags);
    return await actOnPage(visit, site.url, { ...options, confirm, signal }, goal, data);
  } catch (error) {
    if (!signal.aborted) throw new UsageError(messageOf(error, nameOption));
    return {
      outcome: 'aborted',
      message: 'The call was interrupted.',
      tokens: NO_USAGE,
      cost: null,
      trace: [],
    };
  } finally {
    await Promise.all([browser?.close(), site.close?.()]);
    // A question that was cut short would keep the process waiting for its answer.
    if (canAsk) process.stdin.destroy();
  }
}

export async function doGoal(address: string, goal: string, flags: DoFlags): Promise<number> {
  const data = readData(flags.data);
  const result = await runGoal(address, goal, data, flags).catch((error: unknown) =>
    Promise.reject(new Secrets(data).hideIn(error)),
  );
  showResult(result, flags.json);
  if (result.outcome === 'done') return EXIT.done;
  if (FAILURES.includes(result.outcome)) return EXIT.failed;
  return result.outcome === 'usage' ? EXIT.usage : EXIT.incomplete;
}
