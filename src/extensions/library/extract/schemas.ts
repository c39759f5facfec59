import { z } from 'zod';
import { messageOf, UsageError } from '../../../base/errors.js';
import type { Schema } from '../types.js';

/** The JSON Schema of what a zod schema takes in, whichever copy and version of zod made it. */
export async function describeSchema(schema: Schema<unknown>): Promise<Record<string, unknown>> {
  if (typeof (schema as Partial<typeof schema> | undefined)?.safeParseAsync !== 'function')
    throw new UsageError('Give extract a zod schema, such as z.object({ price: z.number() }).');
  try {
    const described =
      '_zod' in schema
        ? z.toJSONSchema(schema as z.ZodType, {
            io: 'input',
            unrepresentable: 'any',
            metadata: descriptions(),
          })
        : (await import('zod-to-json-schema')).zodToJsonSchema(schema as never);
    return { ...described, $schema: undefined };
  } catch (error) {
    throw new UsageError(
      `That schema cannot be described to a model (${messageOf(error)}); use one of plain JSON types.`,
    );
  }
}

/** Each copy of zod may keep descriptions in a registry of its own, so the schema itself is asked. */
function descriptions(): z.core.$ZodRegistry<z.core.GlobalMeta> {
  const get = (schema: z.ZodType): z.core.GlobalMeta | undefined =>
    schema.description ? { description: schema.description } : z.globalRegistry.get(schema);
  return Object.assign(z.registry<z.core.GlobalMeta>(), { get });
}
