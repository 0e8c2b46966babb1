import type { Dialect } from './dialect.js';
import { native } from './native.js';
import { otelGenAi } from './otel-genai.js';
import { swarmkit } from './swarmkit.js';

/** In order of trust. There is room for 31. */
export const DIALECTS: Dialect[] = [native, swarmkit, otelGenAi];
