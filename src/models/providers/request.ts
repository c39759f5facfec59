import type { Endpoint } from './endpoint.js';
import type { Prompt } from '../model.js';
import { traitsOf } from './providers.js';

/** The fields of a request other than its model and messages. */
export type Fields = Record<string, unknown>;

export function outputLimit({ name, maxOutput }: Endpoint): number {
  return maxOutput ?? traitsOf(name).maxOutput;
}

export function fieldsFor(endpoint: Endpoint): Fields {
  const { name, provider, official } = endpoint;
  return {
    ...traitsOf(name).sampling,
    [(official && provider.limitField) || 'max_tokens']: outputLimit(endpoint),
  };
}

/** The fields to try next if a refusal names one that can be dropped or renamed: new models outrun any table. */
export function mendFields(fields: Fields, refusal: string): Fields | undefined {
  const { temperature, ...withoutTemperature } = fields;
  if (temperature !== undefined && refusal.includes('temperature')) return withoutTemperature;
  const { max_tokens: limit, ...withoutLimit } = fields;
  if (limit !== undefined && refusal.includes('max_completion_tokens'))
    return { ...withoutLimit, max_completion_tokens: limit };
  return undefined;
}

export function messagesFor({ provider }: Endpoint, { instructions, text, image }: Prompt): object[] {
  const said = provider.noSystemRole ? `${instructions}\n\n${text}` : text;
  const url =
    image && `${provider.bareImages ? '' : `data:${image.type};base64,`}${image.data.toString('base64')}`;
  const content = url
    ? [
        { type: 'image_url', image_url: { url } },
        { type: 'text', text: said },
      ]
    : said;
  return [
    ...(provider.noSystemRole ? [] : [{ role: 'system', content: instructions }]),
    { role: 'user', content },
  ];
}
