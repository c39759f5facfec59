import { z } from 'zod';
import { CONVENTIONS } from '../models/providers/points.js';
import { effortSchema } from '../records/request-settings.js';
import { loopSettingsSchema } from '../records/run.js';
import { escalationCauseSchema } from '../records/episode.js';

/** A name becomes a folder, a column and a key. Windows keeps some names for devices. */
const NAME = /^[a-z][a-z0-9]*([-_][a-z0-9]+)*$/;
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d|constructor)$/;

const nonBlank = z.string().regex(/\S/, 'it is empty; write something, or leave it out');
const isFunction = (value: unknown): boolean => typeof value === 'function';
const code = z.custom(isFunction, 'give a function');

const shared = {
  name: z
    .string()
    .max(32, 'give at most 32 characters')
    .regex(NAME, 'start with a letter, and use only a to z, digits, and - or _ between them')
    .refine((name) => !RESERVED.test(name), 'that name is reserved; choose another'),
  about: nonBlank.optional(),
  imageWidth: z.int().min(64).max(4096).optional(),
  jpegQuality: z.int().min(1).max(100).optional(),
  scope: z.enum(['viewport', 'page']).optional(),
  history: z.int().min(0).max(500).optional(),
  prompt: nonBlank.optional(),
  coordinates: z.enum(CONVENTIONS).optional(),
  ...loopSettingsSchema.shape,
  effort: effortSchema.optional(),
  maxImages: z.int().min(1).max(100).optional(),
};

export const variantSchema = z.strictObject({
  ...shared,
  base: z.string(),
  guide: nonBlank.optional(),
  triggers: z
    .array(escalationCauseSchema)
    .min(1, 'with no trigger hybrid is the text route; name at least one')
    .optional(),
});

export const ownRouteSchema = z
  .strictObject({
    ...shared,
    guide: nonBlank,
    images: z.enum(['never', 'sometimes', 'always']).optional(),
    look: z.boolean().optional(),
    targets: z
      .custom((value) => value === 'numbers' || value === 'points' || isFunction(value), {
        error: "give 'numbers', 'points', or a function from a control to its id",
      })
      .optional(),
    observe: code,
    parse: code.optional(),
  })
  .refine(({ look, images }) => !look || images === 'sometimes', {
    path: ['look'],
    error: "a look asks for an image, so set images: 'sometimes'",
  })
  .refine(({ targets, images }) => targets !== 'points' || images === 'always', {
    path: ['targets'],
    error: "points are on an image, so set images: 'always'",
  });

/** What `defineRoute` made was checked then, but may have been copied under another name since. */
export const definedRouteSchema = z.object({ name: shared.name });

export const configSchema = z.strictObject({ routes: z.array(z.unknown()) });
