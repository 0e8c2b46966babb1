import type { Model } from './turn.js';

export const SONNET: Model = { name: 'claude-sonnet-4-5', provider: 'anthropic', msPerToken: 16 };
export const HAIKU: Model = { name: 'claude-haiku-4-5', provider: 'anthropic', msPerToken: 7 };
export const GPT: Model = { name: 'gpt-4.1', provider: 'openai', msPerToken: 12 };
export const GPT_MINI: Model = { name: 'gpt-4.1-mini', provider: 'openai', msPerToken: 8 };
export const GEMINI: Model = { name: 'gemini-2.5-flash', provider: 'gcp.gemini', msPerToken: 5 };
/** Self-hosted, so no registry has a price for it. */
export const LOCAL: Model = { name: 'qwen3:32b', provider: 'ollama', msPerToken: 35 };
