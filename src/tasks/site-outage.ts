// Notices when a task's site breaks under the agent, so that the episode is an error and not the model's failure.
// For example, a click on Save whose POST gets status 503, or whose connection is dropped.
import type { BrowserContext, Request } from 'playwright';
import { getDomain } from 'tldts';
import { TELEMETRY } from '../base/telemetry.js';
import type { Scene } from './task.js';

/** A lost image or font leaves a task as doable as it was. */
const NEEDED_TYPES = new Set(['document', 'fetch', 'xhr', 'script']);
/** Chromium's errors for a server that is down. A request that the page or a site limit cancels has others. */
const NETWORK_FAILURE =
  /ERR_(CONNECTION_|EMPTY_RESPONSE|TIMED_OUT|NAME_NOT_RESOLVED|ADDRESS_UNREACHABLE|INTERNET_DISCONNECTED|NETWORK_CHANGED|SOCKET_NOT_CONNECTED|INCOMPLETE_CHUNKED|CONTENT_LENGTH_MISMATCH|HTTP2_|QUIC_)/;

/** app.example.com and api.example.com are one site, and so are two ports of one host. */
export function siteOf(address: string): string {
  const hostname = URL.parse(address)?.hostname ?? '';
  if (hostname === '127.0.0.1' || hostname === '[::1]') return 'localhost';
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
}

/** Equal for a request and its retry. */
const keyOf = (request: Request): string => [request.method(), request.url(), request.postData()].join(' ');

/** An error drops a failure from the success rate, so only a request that the agent needed may cause one. */
export class OutageWatcher {
  /** Only its sites count. Another party's server, such as an advertiser's, may fail as it likes. */
  scene?: Scene;
  /** A sentence for each request that failed and has not worked since. */
  private readonly failures = new Map<string, string>();
  /** Paths that the page first asked for by itself, and that have never worked, as with a broken counter. */
  private readonly neverWorked = new Set<string>();
  private readonly seen = new Set<string>();

  /** `isActing` is false before the agent's first action and while its model thinks. */
  constructor(private readonly isActing: () => boolean) {}

  /** What broke first, in a sentence. */
  get outage(): string | undefined {
    return [...this.failures.values()][0];
  }

  watch(context: BrowserContext): void {
    context.on('request', (request) => {
      const name = this.nameOf(request);
      if (!name || this.seen.has(name)) return;
      this.seen.add(name);
      if (!this.isActing()) this.neverWorked.add(name);
    });
    context.on('response', (response) =>
      this.record(response.request(), response.status() >= 500 ? `status ${response.status()}` : undefined),
    );
    context.on('requestfailed', (request) => {
      const cause = request.failure()?.errorText ?? '';
      if (NETWORK_FAILURE.test(cause)) this.record(request, cause);
    });
  }

  /** Its method and path, or nothing if a task can be done without it. */
  private nameOf(request: Request): string | undefined {
    if (!this.scene || !NEEDED_TYPES.has(request.resourceType())) return undefined;
    const { url, policy } = this.scene;
    const [host, { pathname }] = [siteOf(request.url()), new URL(request.url())];
    const sites = [url, ...(policy?.allow ?? [])].map(siteOf);
    if (!sites.some((site) => site === host || host.endsWith(`.${site}`))) return undefined;
    const mayReport = request.method() === 'POST' && !request.isNavigationRequest();
    if (mayReport && pathname.split('/').some((part) => TELEMETRY.test(part))) return undefined;
    return `${request.method()} ${policy?.secrets?.hide(pathname) ?? pathname}`;
  }

  private record(request: Request, failure?: string): void {
    const name = this.nameOf(request);
    if (!name) return;
    if (!failure) {
      this.neverWorked.delete(name);
      this.failures.delete(keyOf(request));
    } else if (!this.neverWorked.has(name))
      this.failures.set(keyOf(request), `The site failed: ${name} got ${failure}.`);
  }
}
