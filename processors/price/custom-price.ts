import { z } from 'zod';

const perMillion = z.number().min(0);

/** A user's own price, in US dollars per million tokens. `*` in `model` matches any text. */
export const customPriceSchema = z.strictObject({
  model: z.string(),
  provider: z.string().optional(),
  input: perMillion,
  output: perMillion.default(0),
  cache_read: perMillion.optional(),
  cache_write: perMillion.optional(),
});
export type CustomPrice = z.infer<typeof customPriceSchema>;
