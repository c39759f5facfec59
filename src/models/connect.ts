import { UsageError } from '../base/errors.js';
import { apiOf, type Served } from '../records/request-settings.js';
import { type CallLimiter, LocalCallLimiter } from './spending/call-limiter.js';
import { type Budget, checkPriced, parseBudget } from './spending/budget.js';
import { Client } from './client/client.js';
import { requireKey, resolveEndpoint } from './providers/endpoint.js';
import { readEnvironment } from '../base/environment.js';
import { Ledger, type Spent } from './spending/ledger.js';
import { type Api, imagesOf } from './request.js';
import { checkParams, resolveHeaders } from './request-options.js';
import type { Model } from './model.js';
import { describePrice, pricerFor, readOverrides } from './spending/prices.js';
import { type Needs, probeClient } from './client/probe.js';
import { asCoordinates } from './providers/points.js';
import { DEFAULT_RETRY_POLICY, retryingModel } from './client/retry.js';

export interface ConnectOptions {
  /** Each as `provider:name`. */
  models: string[];
  /** Takes every step that has no image. */
  textModel?: string;
  baseUrl?: string;
  /** Money or tokens, such as `5USD` or `500k`. */
  budget?: string;
  /** A JSON file of the user's own prices. */
  prices?: string;
  /** The deadline of one attempt, from sending to the reply's last byte. */
  timeoutMs?: number;
  /** The limit on a reply's tokens, if not the model's usual one. */
  maxOutput?: number;
  /** The protocol, if not the usual one for the address. */
  api?: Api;
  effort?: string;
  /** Extra fields of every body. A key may be a dotted path, and null removes a field. */
  params?: Record<string, unknown>;
  /** Extra headers. A value may hold `${NAME}`, for a variable. */
  headers?: Record<string, string>;
  /** How the models were served when this run began, if it is being continued. Their protocols and coordinates stay. */
  earlier?: Record<string, Served>;
  /** The most calls in flight to one model. */
  concurrency: number;
  /** The most calls a minute to one model. */
  rateLimit?: number;
  /** The part of the budget and of the rate limit that is ours, from 0 to 1. */
  portion?: number;
  /** The limiter to ask before each call, if another process keeps the limits. */
  limiter?: CallLimiter;
  /** A file that keeps spending across restarts. Its folder need not exist before the first call. */
  ledger?: string;
  /** Only estimates and prices are wanted, so no key is needed. */
  dryRun?: boolean;
}

export interface Connection {
  /** In the order asked for. */
  models: Model[];
  /** Tries each kind of call that the run needs. Throws a UsageError, or a `budget` ModelError. */
  probe(needs: Needs, signal: AbortSignal): Promise<void>;
  spent(): Spent;
  /** Once the budget has refused a call: the least budget for the whole run that would have let it through. */
  budgetNeeded(): Budget | undefined;
  /** The deadline of one call. */
  timeoutMs: number;
  /** This process's own limiter, which a queue's coordinator opens to its workers. */
  limiter: LocalCallLimiter;
  /** Each model's server, protocol, price and coordinates, as `run.json` records them. A probe may change the last. */
  readonly served: Record<string, Served>;
}

const DEFAULT_TIMEOUT_MS = 120_000;
const LONGEST_TIMEOUT_MS = 86_400_000;

function withTextModel(main: Model, text: Model): Model {
  return {
    ...main,
    complete: (call) => (imagesOf(call.request).length > 0 ? main : text).complete(call),
    estimate: (words, image) => (image ? main : text).estimate(words, image),
    price: (usage, step) => (step?.image === false ? text : main).price(usage),
  };
}

function servedBy({ endpoint: { url, api }, price, coordinates }: Client): Served {
  // The port is left out, since a local server often comes back on another one.
  return { server: url.hostname + url.pathname, price: describePrice(price), coordinates, api };
}

/** Checks everything that can be checked with no network, and throws a UsageError for the first mistake. */
export function connectModels(options: ConnectOptions): Connection {
  const { textModel, rateLimit, portion = 1, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  if (!(timeoutMs > 0 && timeoutMs <= LONGEST_TIMEOUT_MS))
    throw new UsageError('The time limit for a model call must be above zero and at most a day.');
  const retryPolicy = {
    ...DEFAULT_RETRY_POLICY,
    longestMs: Math.min(DEFAULT_RETRY_POLICY.longestMs, timeoutMs),
  };
  const environment = readEnvironment();
  const overrides = options.prices === undefined ? {} : readOverrides(options.prices);
  const budget = options.budget === undefined ? undefined : parseBudget(options.budget);
  const { maxOutput, effort, params } = options;
  checkParams(params);
  const headers = options.dryRun ? {} : resolveHeaders(options.headers, environment);

  const names = new Set(textModel === undefined ? options.models : [...options.models, textModel]);
  const priced = [...names].map((name) => {
    const found = resolveEndpoint(name, options.baseUrl, environment);
    const api = options.api ?? (options.earlier?.[name] ? apiOf(options.earlier[name]) : found.api);
    const endpoint = { ...found, api, maxOutput, effort, params, ...headers };
    if (!options.dryRun) requireKey(endpoint);
    return { name, endpoint, price: pricerFor(endpoint, overrides) };
  });
  const ledger = new Ledger(
    budget && { ...budget, amount: budget.amount * portion },
    options.ledger,
    (model, usage) => priced.find(({ name }) => name === model)?.price(usage) ?? null,
  );
  const limiter = new LocalCallLimiter(ledger, options.concurrency, rateLimit && rateLimit * portion);
  const clients = priced.map(({ name, endpoint, price }) => {
    const client = new Client(endpoint, price, options.limiter ?? limiter, timeoutMs);
    client.coordinates = asCoordinates(options.earlier?.[name]?.coordinates) ?? client.coordinates;
    const model = { ...retryingModel(client, retryPolicy), isReal: true };
    if (budget) checkPriced(budget, model);
    return {
      client,
      model,
      isMain: options.models.includes(name),
      takesText: textModel === undefined || name === textModel,
    };
  });

  const text = clients.find(({ model }) => model.name === textModel)?.model;
  return {
    models: clients
      .filter(({ isMain }) => isMain)
      .map(({ model }) => (text ? withTextModel(model, text) : model)),
    async probe(needs, signal) {
      for (const { client, isMain, takesText } of clients)
        await probeClient(
          client,
          { ...needs, text: needs.text && takesText, image: needs.image && isMain },
          retryPolicy,
          signal,
        );
    },
    limiter,
    timeoutMs,
    spent: () => ledger.spent(),
    budgetNeeded: () =>
      ledger.budgetNeeded && { ...ledger.budgetNeeded, amount: ledger.budgetNeeded.amount / portion },
    get served() {
      return Object.fromEntries(clients.map(({ client }) => [client.endpoint.name, servedBy(client)]));
    },
  };
}
