// Notices when a task's site breaks under the agent, so that the episode is an error and not the model's failure.
// For example, a click on Save whose POST gets status 503, or whose connection is dropped.
import { isIP } from 'node:net';
import type { BrowserContext, Request } from 'playwright';
import type { Scene } from './task.js';

/** A lost image or font leaves a task as doable as it was. */
const NEEDED_TYPES = new Set(['document', 'fetch', 'xhr', 'script']);
/** Chromium's errors for a server that is down. A request that the page or a site limit cancels has others. */
const NETWORK_FAILURE =
  /ERR_(CONNECTION_|EMPTY_RESPONSE|TIMED_OUT|NAME_NOT_RESOLVED|ADDRESS_UNREACHABLE|INTERNET_DISCONNECTED|NETWORK_CHANGED|SOCKET_NOT_CONNECTED|INCOMPLETE_CHUNKED|CONTENT_LENGTH_MISMATCH|HTTP2_|QUIC_)/;

/** app.example.com and api.example.com are one site, and so are two ports of one host. */
function siteOf(address: string): string {
  const hostname = URL.parse(address)?.hostname ?? '';
  if (hostname === '127.0.0.1' || hostname === '[::1]') return 'localhost';
  return isIP(hostname) ? hostname : hostname.replace(/^[^.]+\.(?=[^.]+\.)/, '');
}

export class OutageWatcher {
  /** What broke first, in a sentence. */
  outage?: string;
  /** Only its sites count. Another party's server, such as an advertiser's, may fail as it likes. */
  scene?: Scene;
  /** Requests that failed before the agent did anything. They are how the site always is, as with a broken counter. */
  private readonly alwaysFailing = new Set<string>();

  constructor(private readonly hasActed: () => boolean) {}

  watch(context: BrowserContext): void {
    context.on('response', (response) => {
      if (response.status() >= 500) this.record(response.request(), `status ${response.status()}`);
    });
    context.on('requestfailed', (request) => {
      const cause = request.failure()?.errorText ?? '';
      if (NETWORK_FAILURE.test(cause)) this.record(request, cause);
    });
  }

  private record(request: Request, cause: string): void {
    const host = siteOf(request.url());
    if (!this.scene || !NEEDED_TYPES.has(request.resourceType())) return;
    const { url, policy } = this.scene;
    if (
      ![url, ...(policy?.allow ?? [])].map(siteOf).some((site) => site === host || host.endsWith(`.${site}`))
    )
      return;
    const { pathname } = new URL(request.url());
    const name = `${request.method()} ${policy?.secrets?.hide(pathname) ?? pathname}`;
    if (!this.hasActed()) this.alwaysFailing.add(name);
    else if (!this.alwaysFailing.has(name)) this.outage ??= `The site failed: ${name} got ${cause}.`;
  }
}
