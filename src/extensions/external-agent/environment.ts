import { readEnvFile, unquoted } from '../../base/environment.js';
import { PROVIDERS } from '../../models/providers/providers.js';
import { PASSWORD_VARIABLE } from '../distributed/address.js';

export interface AgentInputs {
  goal: string;
  cdpUrl: string;
  baseUrl: string;
  key: string;
  model: string;
  maxSteps: number;
}

const KEY_NAME = /API_?KEY|^(ANTHROPIC_AUTH_TOKEN|AZURE_OPENAI_KEY|AWS_BEARER_TOKEN_BEDROCK)$/i;
/** Anything shorter is a stand-in such as `none`, which other variables may hold by chance. */
const SHORTEST_KEY = 12;

/** The keys among these variables. */
function keysIn(variables: NodeJS.ProcessEnv): string[] {
  return Object.entries(variables)
    .filter(([name]) => KEY_NAME.test(name))
    .map(([, value]) => unquoted(value))
    .filter((key) => key.length >= SHORTEST_KEY);
}

/** Every key to a model or the queue that an agent could find, in the environment or in `.env`. */
export function knownKeys(): string[] {
  return [process.env, readEnvFile()].flatMap((variables) => [
    ...keysIn(variables),
    unquoted(variables[PASSWORD_VARIABLE]),
  ]);
}

/** An agent's variables: its inputs, and this process's own without any key to a model or the queue. */
export function environmentFor(inputs: AgentInputs, ours = process.env): NodeJS.ProcessEnv {
  const entries = Object.entries(ours).map(([name, value = '']) => ({ name, value }));
  const keys = keysIn(ours);
  const secret = [
    'ROUTEBENCH_API_KEY',
    PASSWORD_VARIABLE,
    ...Object.values(PROVIDERS).flatMap(({ keyVariable }) => keyVariable ?? []),
    ...entries
      .filter(({ name, value }) => KEY_NAME.test(name) || keys.some((key) => value.includes(key)))
      .map(({ name }) => name),
  ];
  const direct = [ours.no_proxy ?? ours.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  return {
    ...ours,
    // Blank, not absent: libraries that load `.env` fill in only what is absent.
    ...Object.fromEntries(secret.map((name) => [name, ''])),
    ...(direct.startsWith('*') ? {} : { no_proxy: direct, NO_PROXY: direct }),
    ROUTEBENCH_GOAL: inputs.goal,
    ROUTEBENCH_CDP_URL: inputs.cdpUrl,
    ROUTEBENCH_MODEL: inputs.model,
    ROUTEBENCH_MAX_STEPS: String(inputs.maxSteps),
    OPENAI_BASE_URL: inputs.baseUrl,
    OPENAI_API_BASE: inputs.baseUrl,
    OPENAI_API_KEY: inputs.key,
    // Python on Windows would print in the legacy code page, and anywhere would lose its last lines when killed.
    PYTHONIOENCODING: 'utf-8',
    PYTHONUNBUFFERED: '1',
  };
}
