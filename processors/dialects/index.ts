import { agentSwarms } from './agentswarms.js';
import { anyAgent } from './any-agent.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { crewAi } from './crewai.js';
import type { Dialect } from './dialect.js';
import { genkit } from './genkit.js';
import { googleAdk } from './google-adk.js';
import { haystack } from './haystack.js';
import { kestrel } from './kestrel.js';
import { langfuse } from './langfuse.js';
import { langSmith } from './langsmith.js';
import { liteLlm } from './litellm.js';
import { liveKit } from './livekit.js';
import { llamaIndex } from './llamaindex.js';
import { logfire } from './logfire.js';
import { mastra } from './mastra.js';
import { mlflow } from './mlflow.js';
import { monocle } from './monocle.js';
import { openAiAgents } from './openai-agents.js';
import { openInference } from './openinference.js';
import { openLit } from './openlit.js';
import { openLlmetry } from './openllmetry.js';
import { otelGenAi } from './otel-genai.js';
import { otelGenAiOlder } from './otel-genai-older.js';
import { pydanticAi } from './pydantic-ai.js';
import { strands } from './strands.js';
import { swarmkit } from './swarmkit.js';
import { vercelAi } from './vercel-ai.js';

/** In order of trust, which is also the order in which they refine a record. */
export const DIALECTS: Dialect[] = [
  swarmkit,
  kestrel,
  agentSwarms,
  claudeCode,
  codex,
  langfuse,
  openAiAgents,
  crewAi,
  llamaIndex,
  openInference,
  langSmith,
  mlflow,
  genkit,
  haystack,
  monocle,
  googleAdk,
  strands,
  pydanticAi,
  mastra,
  liteLlm,
  openLit,
  anyAgent,
  logfire,
  otelGenAi,
  otelGenAiOlder,
  vercelAi,
  openLlmetry,
  liveKit,
];
