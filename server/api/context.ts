import type { Hono } from 'hono';
import type { Reader } from '../../query/reader.js';

/** Each route finds the caller's `Reader` in its context. */
export type ApiEnv = { Variables: { reader: Reader } };
export type Api = Hono<ApiEnv>;
