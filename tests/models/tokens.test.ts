import fc from 'fast-check';
import { expect, test } from 'vitest';
import { measuresOf } from '../../src/models/client/measures.js';
import { fromSpace } from '../../src/models/providers/points.js';
import { countTokens } from '../../src/models/providers/tokens.js';

const screen = { width: 1280, height: 800 };

test('text is counted, special tokens as plain text', () => {
  expect(countTokens('hello world')).toBe(2);
  expect(countTokens('<|endoftext|>')).toBeGreaterThan(1);
});

test.each([
  ['openai:gpt-4o', 1105],
  ['openai:gpt-4.1', 1105],
  ['openai:gpt-4o-mini', 36835],
  ['openai:gpt-5', 910],
  ['openai:gpt-5.1', 910],
  ['openai:o3', 975],
  ['openai:gpt-5-mini', 1200],
  ['openai:gpt-5.4', 1200],
  ['openai:gpt-5-nano', 1500],
  ['openai:gpt-4.1-mini', 1620],
  ['openai:o4-mini', 1720],
  ['openrouter:openai/gpt-4.1-nano', 2460],
  ['anthropic:claude-sonnet-4-5', 1334],
  ['gemini:gemini-3-pro', 1120],
  ['gemini:gemini-2.5-flash', 1548],
  ['dashscope:qwen2.5-vl-72b-instruct', 1260],
  ['ollama:qwen2.5vl:3b', 1334],
  ['openai:Qwen/Qwen3-VL-2B-Instruct', 1000],
  ['dashscope:qwen-vl-max', 1000],
  ['ollama:qwen3.5:9b', 1000],
  ['zhipu:glm-4.5v', 1334],
  ['mock', 46 * 29],
])('%s counts a screenshot as %i tokens', (name, tokens) => {
  expect(measuresOf(name).estimate('', screen)).toBe(tokens);
});

test('an image of any size costs a whole number of tokens, never none', () => {
  const side = fc.integer({ min: 1, max: 6000 });
  const name = fc.constantFrom(
    'openai:gpt-4o',
    'openai:o4-mini',
    'gemini:gemini-2.0',
    'dashscope:qwen2.5-vl',
    'anthropic:claude-haiku-4-5',
    'mock',
  );
  const holds = (model, width, height) => {
    const tokens = measuresOf(model).estimate('', { width, height });
    return Number.isInteger(tokens) && tokens > 0;
  };
  fc.assert(fc.property(name, side, side, holds), { seed: 1 });
});

test.each([
  ['anthropic:claude-sonnet-4-5', 960, 200],
  ['zhipu:glm-4.5v', 750, 250],
  ['dashscope:qwen3.7-plus', 750, 250],
  ['zhipu:glm-5v-turbo', 750, 250],
  ['gemini:gemini-3-pro', 250, 750],
  ['dashscope:qwen2.5-vl-7b', 945, 196],
  ['openai:UI-TARS-1.5-7B', 966, 203],
])('%s means (960, 200) by (%i, %i)', (name, x, y) => {
  expect(fromSpace({ x, y }, measuresOf(name).pointSpace(screen), screen)).toEqual({ x: 960, y: 200 });
});

test('an older Claude points in the pixels of a large image as it was shrunk, and a newer one sees it whole', () => {
  const large = { width: 1920, height: 1080 };
  const [older, newer] = ['anthropic:claude-haiku-4-5', 'anthropic:claude-sonnet-5-5'].map((name) =>
    measuresOf(name),
  );
  expect(older.pointSpace(large)).toMatchObject({ width: 1456, height: 819 });
  expect(older.estimate('', large)).toBe(1560);
  expect(newer.pointSpace(large)).toMatchObject(large);
});
