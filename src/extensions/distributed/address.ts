import { UsageError } from '../../base/errors.js';
import type { Environment } from '../../base/environment.js';

export const PASSWORD_VARIABLE = 'ROUTEBENCH_REDIS_PASSWORD';

export interface Address {
  /** Without user or password, so it is safe to print. */
  name: string;
  options: { host: string; port: number; db: number; username?: string; password?: string; tls?: object };
}

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text) || undefined;
  } catch {
    // A bare % is meant as itself.
    return text;
  }
}

/** The error never quotes the text, because a mistyped URL may have its password anywhere. */
export function parseAddress(text: string, environment: Environment): Address {
  const url = URL.parse(text.trim());
  if (
    !url?.hostname ||
    !/^rediss?:$/.test(url.protocol) ||
    !/^(\/\d*)?$/.test(url.pathname + url.search + url.hash)
  )
    throw new UsageError(
      `--queue must be like redis://HOST:6379, or rediss://USER@HOST:6380/DATABASE; put a password in ${PASSWORD_VARIABLE}.`,
    );
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const [port, db] = [Number(url.port || 6379), Number(url.pathname.slice(1))];
  return {
    name: `${url.hostname}:${port}${db ? `/${db}` : ''}`,
    options: {
      host,
      port,
      db,
      username: decoded(url.username),
      password: decoded(url.password) ?? environment(PASSWORD_VARIABLE)?.value,
      // Hosted services tell their customers apart by the name in the handshake, which may not be an IP address.
      tls:
        url.protocol === 'rediss:'
          ? { servername: /[a-z]$/i.test(host) && !host.includes(':') ? host : undefined }
          : undefined,
    },
  };
}
