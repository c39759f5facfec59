import { PROVIDERS } from '../../models/providers/providers.js';
import { PASSWORD_VARIABLE } from '../distributed/address.js';

export interface Briefing {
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

/** An agent's variables: its briefing, and ours without any key to a model or the queue. */
export function environmentFor(briefing: Briefing, ours = process.env): NodeJS.ProcessEnv {
  const entries = Object.entries(ours).map(([name, value = '']) => ({ name, value }));
  const keys = entries
    .filter(({ name, value }) => KEY_NAME.test(name) && value.trim().length >= SHORTEST_KEY)
    .map(({ value }) => value.trim());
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
    ROUTEBENCH_GOAL: briefing.goal,
    ROUTEBENCH_CDP_URL: briefing.cdpUrl,
    ROUTEBENCH_MODEL: briefing.model,
    ROUTEBENCH_MAX_STEPS: String(briefing.maxSteps),
    OPENAI_BASE_URL: briefing.baseUrl,
    OPENAI_API_BASE: briefing.baseUrl,
    OPENAI_API_KEY: briefing.key,
    // Python on Windows would print in the legacy code page, and anywhere would lose its last lines when killed.
    PYTHONIOENCODING: 'utf-8',
    PYTHONUNBUFFERED: '1',
  };
}
