import { UsageError } from '../../base/errors.js';
import type { Environment, Variable } from '../../base/environment.js';
import { keyRedactor } from '../../base/redaction.js';
import type { Api } from '../request.js';
import { parseModelName, type Provider } from './providers.js';

/** The key for a server that is not the provider's own. */
const OTHER_KEY = 'ROUTEBENCH_API_KEY';

/** Where a model is served, and with what key. */
export interface Endpoint {
  /** `provider:name`. */
  name: string;
  /** The name that the server knows. */
  model: string;
  provider: Provider;
  url: URL;
  /** Whether the server is the vendor's own. */
  official: boolean;
  /** The protocol of our own requests. */
  api: Api;
  key?: Variable;
  /** The variable to set if the server wants a key. */
  keyVariable: string;
  proxy?: HttpProxy;
  /** The user's own limit on a reply's tokens. */
  maxOutput?: number;
  /** The reasoning effort of a request that names none. */
  effort?: string;
  /** Extra fields of every body, by their dotted paths. */
  params?: Record<string, unknown>;
  headers?: Record<string, string>;
  /** The parts of those headers that came from the environment, which are kept as secret as the key. */
  secrets?: string[];
}

export interface HttpProxy {
  url: string;
  /** Hosts to reach directly, as in NO_PROXY. */
  except: string;
}

/** Redacts what a model said. A header's other values may be ordinary words or addresses, which a reply can need. */
export function replyRedactor({ key, secrets = [] }: Endpoint): (text: string) => string {
  return keyRedactor(key?.value, ...secrets);
}

/** Redacts a server's error, which may quote any header. */
export function errorRedactor({ key, secrets = [], headers = {} }: Endpoint): (text: string) => string {
  // In "Bearer TOKEN", the token may be quoted alone.
  const values = Object.values(headers).flatMap((value) => [value, value.split(' ').at(-1)]);
  return keyRedactor(key?.value, ...secrets, ...values);
}

function isLoopback({ hostname }: URL): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname);
}

/** The address is never quoted back, since a mistyped one may hold a secret. */
function parseBaseUrl(text: string, from: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UsageError(
      (option) => `${option} must be an http:// or https:// address, such as http://127.0.0.1:8080/v1.`,
      { option: from },
    );
  if (url.searchParams.has('api-version'))
    throw new UsageError((option) => `For Azure, end ${option} in /openai/v1, which needs no api-version.`, {
      option: from,
    });
  if (url.username || url.password || url.search || url.hash)
    throw new UsageError(
      (option) => `${option} must have no user, password, query or fragment; put a key in ${OTHER_KEY}.`,
      { option: from },
    );
  url.pathname = url.pathname.replace(/(\/chat\/completions|\/responses|\/messages)?\/*$/, '');
  return url;
}

function proxyFor(url: URL, environment: Environment): HttpProxy | undefined {
  const scheme = url.protocol === 'https:' ? ['https_proxy', 'HTTPS_PROXY'] : [];
  const proxy = environment(...scheme, 'http_proxy', 'HTTP_PROXY', 'all_proxy', 'ALL_PROXY');
  if (!proxy || isLoopback(url)) return undefined;
  const address = URL.parse(proxy.value.includes('://') ? proxy.value : `http://${proxy.value}`);
  if (!address || !/^https?:$/.test(address.protocol))
    throw new UsageError(
      `${proxy.name} in ${proxy.source} must be the address of an http:// or https:// proxy.`,
    );
  return { url: address.href, except: environment('no_proxy', 'NO_PROXY')?.value ?? '' };
}

function checkKey({ name, value, source }: Variable, { keyVariable, keyShape }: Provider): void {
  if (!/^[!-~]+$/.test(value))
    throw new UsageError(
      `${name} in ${source} holds a space or a character that no key has; paste the key again.`,
    );
  if (name === keyVariable && keyShape && !keyShape.pattern.test(value))
    throw new UsageError(`${name} in ${source} should be ${keyShape.description}; paste the whole key.`);
}

export function resolveEndpoint(
  name: string,
  baseUrl: string | undefined,
  environment: Environment,
): Endpoint {
  const { provider, model } = parseModelName(name);
  const saved = baseUrl === undefined ? environment(provider.urlVariable) : undefined;
  const url = parseBaseUrl(baseUrl ?? saved?.value ?? provider.urls[0], saved?.name ?? '--base-url');
  const official = provider.urls.some((own) => new URL(own).origin === url.origin);

  // A vendor's key goes to the vendor, to this machine, or to a base URL that is set in the same place as the key.
  const own = environment(provider.keyVariable);
  const trusted = official || isLoopback(url) || (saved !== undefined && saved.source === own?.source);
  const other = official && provider.keyVariable ? undefined : environment(OTHER_KEY);
  const key = other ?? (trusted ? own : undefined);
  const keyVariable = (trusted && provider.keyVariable) || OTHER_KEY;
  if (key) checkKey(key, provider);
  const api = (official && provider.api) || 'chat';
  return { name, model, provider, url, official, api, key, keyVariable, proxy: proxyFor(url, environment) };
}

/** Only a server that is not a vendor's may do without a key. */
export function requireKey({ name, provider, official, key, keyVariable }: Endpoint): void {
  if (!key && provider.keyVariable && (official || !provider.generic))
    throw new UsageError(
      `${name} needs a key: set ${keyVariable} in the environment or in a .env file in this folder.`,
    );
}
