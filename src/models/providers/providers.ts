import { unknownName, UsageError } from '../../base/errors.js';
import type { Api } from '../request.js';
import type { Coordinates } from './points.js';
import { DEAREST_IMAGES, type ImageRule, UNKNOWN_IMAGES } from './tokens.js';

/** The real model that is used when none is named. */
export const DEFAULT_MODEL = 'zhipu:glm-4v-plus';

/** How a model is asked, how its images are counted and how it names a point. */
export interface Traits {
  image: ImageRule;
  /** A guess, which a run's probe can correct. */
  coordinates: Coordinates;
  /** The most that the model can write, for old ones whose server does not say why it refuses more. */
  maxOutput?: number;
  /** On chat completions, it caches only up to a `cache_control` mark. */
  needsCacheMarks?: true;
  /** The fields that ask for the most repeatable reply. */
  sampling: Record<string, unknown>;
}

export interface Provider extends Partial<Traits> {
  /** The vendor's own addresses; the first is the default. */
  urls: [string, ...string[]];
  urlVariable?: string;
  keyVariable?: string;
  keyShape?: { pattern: RegExp; description: string };
  /** Whether its name also stands for other people's servers, which may need no key. */
  generic?: true;
  client?: 'zhipu';
  /** The protocol at the vendor's own address, if not chat completions. */
  api?: Api;
  /** The reasoning effort on chat completions, if it is not just `reasoning_effort`. */
  effort?(level: string): Record<string, unknown>;
  /** It charges for writing each prompt to its cache, unless told not to write. */
  cachesByDefault?: true;
  /** It accepts no `tool_choice` but the default. */
  noToolChoice?: true;
  /** The name of the output limit on chat completions at the vendor's own address; `max_tokens` elsewhere. */
  limitField?: 'max_completion_tokens';
  /** Instructions go in the user's turn. */
  noSystemRole?: true;
  /** Images go as bare base64, not as data URLs. */
  bareImages?: true;
  /** Its replies state their cost in this currency. */
  billsIn?: string;
}

export const PROVIDERS: Record<string, Provider> = {
  zhipu: {
    urls: ['https://open.bigmodel.cn/api/paas/v4', 'https://api.z.ai/api/paas/v4'],
    urlVariable: 'ZHIPUAI_BASE_URL',
    keyVariable: 'ZHIPUAI_API_KEY',
    keyShape: { pattern: /^[^.]+\.[^.]+$/, description: 'an id and a secret joined by a dot' },
    client: 'zhipu',
    noSystemRole: true,
    bareImages: true,
    noToolChoice: true,
    effort: (level) =>
      level === 'none'
        ? { thinking: { type: 'disabled' } }
        : { thinking: { type: 'enabled' }, reasoning_effort: level },
    // The service excludes a temperature of 0.
    sampling: { do_sample: false, temperature: 0.01 },
  },
  openai: {
    urls: ['https://api.openai.com/v1', 'https://us.api.openai.com/v1', 'https://eu.api.openai.com/v1'],
    urlVariable: 'OPENAI_BASE_URL',
    keyVariable: 'OPENAI_API_KEY',
    generic: true,
    api: 'responses',
    limitField: 'max_completion_tokens',
    cachesByDefault: true,
  },
  dashscope: {
    urls: [
      'https://dashscope.aliyuncs.com/compatible-mode/v1',
      'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
      'https://dashscope-us.aliyuncs.com/compatible-mode/v1',
    ],
    keyVariable: 'DASHSCOPE_API_KEY',
    effort: (level) =>
      level === 'none' ? { enable_thinking: false } : { enable_thinking: true, reasoning_effort: level },
    image: { kind: 'grid', side: 32, maxPixels: 2_621_440 },
  },
  anthropic: { urls: ['https://api.anthropic.com/v1'], keyVariable: 'ANTHROPIC_API_KEY', api: 'messages' },
  gemini: {
    urls: ['https://generativelanguage.googleapis.com/v1beta/openai'],
    keyVariable: 'GEMINI_API_KEY',
    image: { kind: 'flat', tokens: 1120 },
    coordinates: 'thousandths-yx',
  },
  openrouter: {
    urls: ['https://openrouter.ai/api/v1'],
    keyVariable: 'OPENROUTER_API_KEY',
    billsIn: 'USD',
    effort: (effort) => ({ reasoning: { effort } }),
  },
  ollama: { urls: ['http://127.0.0.1:11434/v1'], generic: true },
};

const DEFAULTS: Traits = {
  image: UNKNOWN_IMAGES,
  coordinates: 'pixels',
  sampling: { temperature: 0 },
};
const tiles = (base: number, perTile: number): Partial<Traits> => ({
  image: { kind: 'tiles', base, perTile },
});
const patches = (factor: number): Partial<Traits> => ({ image: { kind: 'patches', side: 32, factor } });
const grid = (side: number, maxPixels: number): Partial<Traits> => ({
  image: { kind: 'grid', side, maxPixels },
});

const fitted = (maxSide: number, maxTokens: number): Partial<Traits> => ({
  image: { kind: 'fitted', side: 28, maxSide, maxTokens },
  coordinates: 'resized',
});

/** What goes with a model whoever serves it, matched against `provider:name`. A later row overrides an earlier one. */
const FAMILIES: [RegExp, Partial<Traits>][] = [
  [/gpt-4(o|\.1)/, tiles(85, 170)],
  [/gpt-4o-mini/, { image: DEAREST_IMAGES }],
  [/gpt-4\.1-mini/, patches(1.62)],
  [/gpt-4\.1-nano/, patches(2.46)],
  [/gpt-[5-9]/, { ...patches(1.2), sampling: {} }],
  [/gpt-5(\.1)?(-\d|-chat|$)/, tiles(70, 140)],
  [/gpt-5-nano/, patches(1.5)],
  [/[:/]o[134](-|$)/, { ...tiles(75, 150), sampling: {} }],
  [/o4-mini/, patches(1.72)],
  [/claude/, fitted(1568, 1568)],
  [/claude-[a-z]+-(4[.-][7-9]|[5-9])/, { ...fitted(2576, 4784), sampling: {} }],
  [/^openrouter:anthropic\//, { needsCacheMarks: true }],
  [/gemini/, { image: { kind: 'flat', tokens: 1120 }, coordinates: 'thousandths-yx' }],
  // Google advises against a lower temperature, which can make these loop.
  [/gemini-[3-9]/, { sampling: {} }],
  [/gemini-2/, { image: { kind: 'crops', perCrop: 258 } }],
  [/qwen2-?vl|ui-tars/, { ...grid(28, 12_845_056), coordinates: 'thousandths' }],
  [/qwen2\.5-?vl|ui-tars-1\.5/, { ...grid(28, 12_845_056), coordinates: 'resized' }],
  [/^dashscope:qwen2\.5-vl/, grid(28, 1_003_520)],
  [/qwen(3-?vl|3\.[5-9]|[4-9])/, { ...grid(32, 2_621_440), coordinates: 'thousandths' }],
  [/glm-(4\.[156]v|[5-9])/, { ...grid(28, 12_845_056), coordinates: 'thousandths' }],
  [/doubao-seed/, { coordinates: 'thousandths' }],
  [/glm-4v(?!-plus-0111)/, { maxOutput: 1024 }],
  [/^zhipu:glm-4(-|$)/, { maxOutput: 4095 }],
];

/** Splits `provider:name` at its first colon, since names hold colons and slashes of their own. */
export function parseModelName(name: string): { provider: Provider; model: string } {
  const [, id, model] = /^([^:]+):(.+)$/.exec(name) ?? [];
  if (!id || !model)
    throw new UsageError(
      `Write the model ${JSON.stringify(name)} as PROVIDER:NAME, with one of ${Object.keys(PROVIDERS).join(', ')}.`,
    );
  const provider = Object.hasOwn(PROVIDERS, id) ? PROVIDERS[id] : undefined;
  if (!provider) throw unknownName('provider', id, Object.keys(PROVIDERS));
  return { provider, model };
}

/** The traits of `provider:name`: its family's, else its provider's, else the defaults. */
export function traitsOf(name: string): Traits {
  const families = FAMILIES.filter(([pattern]) => pattern.test(name.toLowerCase()));
  return families.reduce<Traits>((traits, [, family]) => ({ ...traits, ...family }), {
    ...DEFAULTS,
    ...PROVIDERS[name.split(':', 1)[0] ?? ''],
  });
}
