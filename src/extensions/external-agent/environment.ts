import { KEY_NAME, readCredentials, readEnvFile, unquoted } from '../../base/environment.js';
import { PROVIDERS } from '../../models/providers/providers.js';
import type { Api } from '../../models/request.js';
import { PASSWORD_VARIABLE } from '../distributed/address.js';

export interface AgentInputs {
  goal: string;
  files?: string[];
  cdpUrl: string;
  /** The model proxy's address, with no path. */
  origin: string;
  key: string;
  model: string;
  api: Api;
  maxSteps: number;
}

/** These send Claude Code to a cloud provider, where it signs in from files, and so past the proxy. */
const OTHER_PROVIDER = /^CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY)$/i;
/** Anything shorter is a stand-in such as `none`, which other variables may hold by chance. */
const SHORTEST_KEY = 12;

/** The keys among these variables. */
function keysIn(variables: NodeJS.ProcessEnv): string[] {
  return Object.entries(variables)
    .filter(([name]) => KEY_NAME.test(name))
    .map(([, value]) => unquoted(value))
    .filter((key) => key.length >= SHORTEST_KEY);
}

/** Every credential that an agent could find, in the environment or in `.env`. */
export function knownKeys(): string[] {
  return [...readCredentials()]
    .filter(([value, name]) => value.length >= SHORTEST_KEY || name === PASSWORD_VARIABLE)
    .map(([value]) => value);
}

/** An agent's variables: its inputs, and this process's own without any credential. */
export function environmentFor(inputs: AgentInputs, ours = process.env): NodeJS.ProcessEnv {
  const inFile = readEnvFile();
  const entries = [ours, inFile].flatMap((variables) => Object.entries(variables));
  const keys = [ours, inFile].flatMap(keysIn);
  const secret = [
    'ROUTEBENCH_API_KEY',
    PASSWORD_VARIABLE,
    ...Object.values(PROVIDERS).flatMap(({ keyVariable }) => keyVariable ?? []),
    ...entries
      .filter(
        ([name, value = '']) =>
          KEY_NAME.test(name) || OTHER_PROVIDER.test(name) || keys.some((key) => value.includes(key)),
      )
      .map(([name]) => name),
  ];
  const direct = [ours.no_proxy ?? ours.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  return {
    ...ours,
    // Blank, not absent: libraries that load `.env` fill in only what is absent.
    ...Object.fromEntries(secret.map((name) => [name, ''])),
    ...(direct.startsWith('*') ? {} : { no_proxy: direct, NO_PROXY: direct }),
    ROUTEBENCH_GOAL: inputs.goal,
    ROUTEBENCH_FILES: JSON.stringify(inputs.files ?? []),
    ROUTEBENCH_CDP_URL: inputs.cdpUrl,
    ROUTEBENCH_MODEL: inputs.model,
    ROUTEBENCH_MAX_STEPS: String(inputs.maxSteps),
    ROUTEBENCH_API: inputs.api,
    OPENAI_BASE_URL: `${inputs.origin}/v1`,
    OPENAI_API_BASE: `${inputs.origin}/v1`,
    OPENAI_API_KEY: inputs.key,
    ANTHROPIC_BASE_URL: inputs.origin,
    ANTHROPIC_API_KEY: inputs.key,
    // Not blank, since a client could then send an empty bearer token.
    ANTHROPIC_AUTH_TOKEN: inputs.key,
    // Python on Windows would print in the legacy code page, and anywhere would lose its last lines when killed.
    PYTHONIOENCODING: 'utf-8',
    PYTHONUNBUFFERED: '1',
  };
}
