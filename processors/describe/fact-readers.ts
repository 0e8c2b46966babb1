import { z } from 'zod';
import { ValueType, type Attribute } from '../../model/attributes.js';
import { parseJson } from '../../model/json.js';
import { INCIDENT_TYPES, USAGE_SCOPES, type FactName, type Facts } from '../../model/facts.js';
import { DECISION_KINDS, isOneOf, KINDS, OUTCOMES, STATUSES, VERDICTS } from '../../model/vocabulary.js';
import { normaliseFinishReason } from '../finish-reason.js';

/** Undefined means that the value is not usable, and the next key is tried. */
export type FactReader<T = unknown> = (attribute: Attribute) => T | undefined;

const LONGEST_NAME = 512;
const LONGEST_REASON = 4000;
/** Far above any real count, and low enough that sums stay exact. */
const LARGEST_COUNT = 1e12;

const name: FactReader<string> = (attribute) => (attribute.size <= LONGEST_NAME && attribute.text()) || undefined;
const reason: FactReader<string> = (attribute) => attribute.text().slice(0, LONGEST_REASON) || undefined;
const flag: FactReader<boolean> = (attribute) => attribute.flag();

/** NaN, negative and absurd values are unknown, not zero. */
export function usableAmount(value: number | undefined): number | undefined {
  return value !== undefined && value >= 0 && value <= LARGEST_COUNT ? value : undefined;
}

const amount: FactReader<number> = (attribute) => usableAmount(attribute.number());
const count: FactReader<number> = (attribute) => {
  const value = amount(attribute);
  return value && Math.round(value);
};

function choice<T extends string>(choices: readonly T[]): FactReader<T> {
  return (attribute) => {
    const text = attribute.text();
    return isOneOf(choices, text) ? text : undefined;
  };
}

function json<T>(schema: z.ZodType<T>): FactReader<T> {
  return (attribute) => schema.safeParse(parseJson(attribute.text())).data;
}

/** Senders write null for what they do not know. */
const optional = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const text = optional(z.string());
const number = optional(z.number());
const span = optional(z.number().min(0).max(LARGEST_COUNT));
const instant = z
  .number()
  .min(0)
  .max(Date.UTC(2106, 0, 1));

/** How each fact that a sender can state is read from an attribute. */
export const FACT_READERS: { [Name in FactName]?: FactReader<Facts[Name]> } = {
  kind: choice(KINDS),
  agent: name,
  model: name,
  tool: name,
  source: name,
  runId: name,
  runName: name,
  version: name,
  origin: name,
  outcome: choice(OUTCOMES),
  outcomeReason: reason,
  sessionId: name,
  userId: name,
  tenantId: name,
  actorId: name,
  requestId: name,
  correlationId: name,
  threadId: name,
  turnId: name,
  operationId: name,
  provider: name,
  responseId: name,
  finishReason: (attribute) =>
    attribute.type === ValueType.empty ? undefined : normaliseFinishReason(name(attribute)),
  inputTokens: count,
  outputTokens: count,
  cacheReadTokens: count,
  cacheWriteTokens: count,
  cacheWriteHourTokens: count,
  reasoningTokens: count,
  totalTokens: count,
  costUsd: amount,
  usageScope: choice(USAGE_SCOPES),
  callCount: count,
  toolCallId: name,
  attempt: count,
  errorType: name,
  elapsedMs: amount,
  memoryOperation: name,
  imported: flag,
  replaces: name,
  incomplete: flag,
  remoteParent: flag,
  decisions: json(
    z.array(
      z.object({
        kind: z.enum(DECISION_KINDS).catch('policy'),
        verdict: z.enum(VERDICTS).catch('unknown'),
        policy: text,
        scope: text,
        tool: text,
        reason: text,
        decidedBy: text,
        waitMs: span,
        timeMs: optional(instant),
      }),
    ),
  ),
  evaluations: json(z.array(z.object({ name: z.string(), score: number, label: text }))),
  incidents: json(
    z.array(z.object({ type: z.enum(INCIDENT_TYPES), rule: text, waitMs: span, timeMs: optional(instant) })),
  ),
  retrieval: json(z.object({ candidates: span, admitted: span, topScore: number, threshold: number })),
  reportedDrift: json(
    z.array(z.object({ source: z.string(), distance: z.number(), threshold: number, drifted: optional(z.boolean()) })),
  ),
  declaredAgents: json(z.array(z.object({ agent: z.string(), parent: text }))),
  derivedSteps: json(
    z.array(
      z.object({
        kind: z.enum(KINDS),
        name: z.string(),
        startMs: instant,
        durationMs: z.number().min(0).max(LARGEST_COUNT),
        status: optional(z.enum(STATUSES)),
      }),
    ),
  ),
};
