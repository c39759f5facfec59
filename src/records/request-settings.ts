// The settings that say how a model is asked, as `run.json` and a baseline record them.
import { z } from 'zod';
import { type Api, APIS, EFFORTS } from './request-choices.js';

export const apiSchema = z.enum(APIS);
export const effortSchema = z.enum(EFFORTS);

export const requestSettingsSchema = z.object({
  /** Overrides each address's usual protocol. */
  api: apiSchema.optional(),
  effort: effortSchema.optional(),
  /** Extra fields of every request's body, by their dotted paths. */
  params: z.record(z.string(), z.unknown()).optional(),
  /** The extra headers, in lower case. Their values may be secrets, and are never stored. */
  headerNames: z.array(z.string()).optional(),
});

/** What is recorded of `--param` and `--header`, in a form where the order of the flags does not matter. */
export function recordedExtras(given: {
  params?: Record<string, unknown>;
  headers?: Record<string, string>;
}): Pick<z.infer<typeof requestSettingsSchema>, 'params' | 'headerNames'> {
  const params = Object.entries(given.params ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  const names = Object.keys(given.headers ?? {}).map((name) => name.toLowerCase());
  return {
    params: params.length > 0 ? Object.fromEntries(params) : undefined,
    headerNames: names.length > 0 ? [...new Set(names)].sort() : undefined,
  };
}

/** How one real model was reached: its server, its price, the protocol, and the coordinates that it uses by default. */
export const servedSchema = z.object({
  server: z.string(),
  price: z.string(),
  coordinates: z.string().optional(),
  api: apiSchema.optional(),
});
export type Served = z.infer<typeof servedSchema>;

/** A record that names no protocol is of chat completions. */
export function apiOf(served?: Pick<Served, 'api'>): Api {
  return served?.api ?? 'chat';
}
