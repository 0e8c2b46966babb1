import type { Hono } from 'hono';
import type { Reader } from '../../query/reader.js';
import type { Caller } from '../access/access.js';

/** Each route finds the caller's `Reader` in its context. */
export type ApiEnv = { Variables: { reader: Reader; caller: Caller } };
export type Api = Hono<ApiEnv>;
