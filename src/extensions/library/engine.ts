import type { Page } from 'playwright';
import { messageOf, UsageError } from '../../base/errors.js';
import { type Model, ModelError } from '../../models/model.js';
import { NO_USAGE } from '../../records/episode.js';
import { withLoopSettings } from '../../routes/options.js';
import type { RouteDefinition } from '../../routes/route.js';
import { totals } from '../../runner/totals.js';
import { openRuntime, type RuntimeOptions } from '../../runtime/runtime.js';
import { Secrets } from '../../runtime/privacy/secrets.js';
import { act } from './act.js';
import { AgentError, type Outcome, CallStopped } from './agent-error.js';
import { withPageLock } from './page-lock.js';
import { CacheStore } from './action-cache/store.js';
import { type PendingCall, CallTrace } from './call.js';
import { checkFiles, checkOptions, checkPage, checkText } from './options.js';
import { check, extract, observePage } from './extract/calls.js';
import { type LazyModel, lazyModel, resolveRoute } from './connect.js';
import type * as Api from './types.js';

const MAX_STEPS = 20;
const UNKNOWN: Api.Spending = { tokens: NO_USAGE, cost: null, trace: [] };

function outcomeOf(error: unknown): Outcome {
  if (error instanceof CallStopped) return error.outcome;
  if (error instanceof UsageError) return 'usage';
  return error instanceof ModelError && error.kind === 'budget' ? 'budget' : 'error';
}

const OPTION_NAMES: Record<string, string> = { timeout: 'timeoutMs', param: 'params', header: 'headers' };

/** The library's name for a flag: `--base-url` is "the baseUrl option". */
function asOption(flag: string): string {
  if (!flag.startsWith('--')) return flag;
  const name = flag.slice(2).replace(/-(.)/g, (_, first: string) => first.toUpperCase());
  return `the ${OPTION_NAMES[name] ?? name} option`;
}

function spendingOf(trace: CallTrace, model: Model): Api.Spending {
  const { tokens, cost } = totals(trace.steps, model);
  const { input, output, cached, cacheWrites, reasoning, estimated } = tokens;
  const usage = { input, output, cached, reasoning, estimated, ...(cacheWrites && { cacheWrites }) };
  return { tokens: usage, cost, trace: trace.reported };
}

/** Implements `Agent`. It holds what calls share (model, route, cache, secrets), and checks, locks and costs each call. */
export class Engine<OwnPage extends Api.AnyPage> implements Api.Agent<OwnPage> {
  private secrets = new Secrets();
  private parts?: Promise<LazyModel & { route: RouteDefinition; store?: CacheStore }>;

  /** `nameOption` names a flag in the terms of whoever set the options. */
  constructor(
    private readonly page: OwnPage,
    private readonly options: Api.AgentOptions,
    private readonly nameOption = asOption,
    /** For `do`, which owns the browser and has the runtime load the first page. */
    private readonly runtimeOptions: RuntimeOptions = {},
  ) {}

  act(goal: string, callOptions: Api.ActOptions = {}): Promise<Api.Acted<OwnPage>> {
    return this.call('act', callOptions, async (call) => {
      checkText('the goal', goal);
      checkFiles(this.options.files);
      const { allow = this.options.allow, confirm = this.options.confirm } = callOptions;
      const store = callOptions.cache === false ? undefined : (await this.setUp()).store;
      const acted = await act(call, goal, { allow, confirm, files: this.options.files, store });
      return { ...acted, page: acted.page as unknown as OwnPage };
    });
  }

  extract<Value>(what: string, schema: Api.Schema<Value>, callOptions = {}): Promise<Api.Extracted<Value>> {
    return this.call('call', callOptions, (call) => extract(call, what, schema));
  }

  check(claim: string, callOptions = {}): Promise<Api.Checked> {
    return this.call('call', callOptions, (call) => check(call, claim));
  }

  observe(callOptions = {}): Promise<Api.Observed> {
    return this.call('call', callOptions, observePage);
  }

  async spent(): Promise<Omit<Api.Spending, 'trace'>> {
    return (await this.setUp()).spent();
  }

  private setUp(): NonNullable<typeof this.parts> {
    return (this.parts ??= (async () => {
      const { options } = this;
      const { cache = true } = options;
      const store = cache === false ? undefined : new CacheStore(cache === true ? undefined : cache);
      return { ...lazyModel(options), route: withLoopSettings(await resolveRoute(options), options), store };
    })());
  }

  private async call<Result>(
    kind: 'act' | 'call',
    callOptions: Api.ActOptions,
    work: (call: PendingCall) => Promise<Result>,
  ): Promise<Result & Api.Spending> {
    const page = this.page as unknown as Page;
    let [signal, spending] = [new AbortController().signal, (): Api.Spending => UNKNOWN];
    try {
      if (typeof (page as Partial<Page> | undefined)?.mainFrame !== 'function')
        throw new UsageError('Give createAgent a Playwright Page, as from await browser.newPage().');
      checkOptions('agent', this.options);
      checkOptions(kind, callOptions);
      signal = AbortSignal.any(
        [this.options.signal, callOptions.signal].filter((each) => each !== undefined),
      );
      const {
        maxSteps = this.options.maxSteps ?? MAX_STEPS,
        onStep = this.options.onStep,
        data = {},
      } = callOptions;
      const values = Object.fromEntries(Object.entries(data).map(([name, value]) => [name, String(value)]));
      const trace = new CallTrace(onStep);
      return await withPageLock(page, signal, async () => {
        const secrets = (this.secrets = this.secrets.followedBy(values));
        const { model, route } = await this.setUp();
        spending = () => spendingOf(trace, model);
        const episode = { task: kind, seed: 1, repeat: 1, route: route.name, model: model.name };
        const { scope = 'viewport', sites = [], mask, files } = this.options;
        const call = { route, model, episode, scope, maxSteps, signal, secrets, trace };
        const open: PendingCall['open'] = async (interceptors, use) => {
          await checkPage(page);
          const options = { sites: [page.url(), ...sites], mask, files, secrets, ...this.runtimeOptions };
          const runtime = await openRuntime(page, options, interceptors);
          try {
            return await use({ ...call, runtime });
          } finally {
            await runtime.close();
          }
        };
        try {
          return { ...(await work({ ...call, open })), ...spending() };
        } catch (error) {
          trace.reportModelStep(signal.aborted ? 'aborted' : outcomeOf(error));
          throw error;
        }
      });
    } catch (error) {
      if (signal.aborted) throw new AgentError('aborted', 'The call was interrupted.', spending());
      // Our own messages are already redacted. A second pass could take a step count for a short secret.
      const message =
        error instanceof CallStopped
          ? error.wording(this.nameOption(error.option ?? ''))
          : this.secrets.hide(messageOf(error, this.nameOption));
      throw new AgentError(outcomeOf(error), message, spending());
    }
  }
}
