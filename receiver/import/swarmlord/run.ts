import type { NativeFields } from '../../../model/native-attributes.js';
import { traceIdOfRun } from '../../../model/record.js';
import type { Outcome } from '../../../model/vocabulary.js';
import { latest, spanIdOf, type ImportedSpan, type ImportedTrace } from '../span.js';
import type { Exchange, Message, SeenPart } from './session.js';
import { errorText, type Tokens } from './shapes.js';

/** When an exchange began, if anything in it says. */
export function startOf({ user, replies }: Exchange): number | undefined {
  const times = [...(user ? [user] : []), ...replies].flatMap(({ info, firstMs, parts }) => [
    info.time?.created ?? firstMs,
    ...[...parts.values()].map((part) => part.time?.start ?? part.firstMs),
  ]);
  return times.find((time) => time !== undefined);
}

export function runTrace(sessionId: string, exchange: Exchange, startMs: number, growing: boolean): ImportedTrace {
  const { user, replies } = exchange;
  const runId = `${sessionId}:${exchange.id}`;
  const agent = user?.info.agent ?? replies.find(({ info }) => info.agent)?.info.agent ?? 'agent';
  const [rootId, agentId] = ['run', 'agent'].map((kind) => spanIdOf(kind));
  const goal = user && textOf([...user.parts.values()], 'text');
  const steps = new Steps(agentId, startMs, goal, user);
  for (const reply of replies) steps.add(reply);

  const last = replies.at(-1);
  const failure = errorText(last?.info.error);
  let outcome: Outcome = growing ? 'running' : 'unknown';
  if (failure) outcome = /abort/i.test(failure) ? 'cancelled' : 'error';
  else if (steps.finishReason === 'stop') outcome = 'completed';
  outcome = exchange.outcome ?? outcome;
  const endMs = latest([steps.clockMs, exchange.lastMs]);
  const outcomeReason =
    exchange.reason ?? failure ?? (outcome === 'unknown' ? 'The export states no outcome.' : undefined);
  const root: ImportedSpan = {
    spanId: rootId,
    name: 'run',
    startMs,
    endMs,
    fields: {
      kind: 'run',
      source: 'swarmlord',
      runId,
      runName: agent,
      sessionId,
      turnId: exchange.id,
      outcome,
      outcomeReason,
    },
  };
  Object.assign(root.fields, { goal, answer: steps.answer });
  const turn: ImportedSpan = {
    spanId: agentId,
    parentSpanId: rootId,
    name: agent,
    startMs,
    endMs,
    fields: { kind: 'agent', agent },
  };
  Object.assign(turn.fields, { goal, answer: steps.answer });
  if (outcome === 'error') root.error = outcomeReason ?? 'error';
  return { traceId: traceIdOfRun(runId), service: 'swarmlord', spans: [root, turn, ...steps.spans] };
}

/** Makes a model call of each step, which is the parts up to a `step-finish`, and a span of each tool part. */
class Steps {
  readonly spans: ImportedSpan[] = [];
  clockMs: number;
  answer?: string;
  finishReason?: string;
  private readonly parent: string;
  private readonly user?: Message;
  private unread: unknown[];

  constructor(parent: string, startMs: number, goal?: string, user?: Message) {
    this.parent = parent;
    this.clockMs = startMs;
    this.user = user;
    this.unread = goal ? [{ role: 'user', parts: [{ type: 'text', content: goal }] }] : [];
  }

  add(message: Message): void {
    const { info } = message;
    const steps: SeenPart[][] = [[]];
    for (const part of message.parts.values()) {
      const finished = steps.at(-1)!.some(({ type }) => type === 'step-finish');
      if (finished && /^(step-start|step-finish|text|reasoning)$/.test(part.type ?? '')) steps.push([]);
      steps.at(-1)!.push(part);
    }
    this.clockMs = latest([this.clockMs, info.time?.created ?? message.firstMs]);
    // Usage may be stated for each step and again for the message. One level is read.
    const byStep = [...message.parts.values()].some((part) => part.type === 'step-finish' && part.tokens);
    for (const [index, parts] of steps.entries())
      this.addStep(message, parts, index, index === steps.length - 1, byStep);
    this.clockMs = latest([this.clockMs, info.time?.completed, message.lastMs]);
  }

  private addStep({ info }: Message, parts: SeenPart[], index: number, isLast: boolean, byStep: boolean): void {
    const finish = parts.find(({ type }) => type === 'step-finish');
    const tools = parts.filter(({ type }) => type === 'tool');
    const [text, reasoning] = [textOf(parts, 'text'), textOf(parts, 'reasoning')];
    const output = [
      ...(reasoning ? [{ type: 'reasoning', content: reasoning }] : []),
      ...(text ? [{ type: 'text', content: text }] : []),
      ...tools.map(({ callId, tool, input }) => ({ type: 'tool_call', id: callId, name: tool, arguments: input })),
    ];
    const { tokens, cost } = (byStep ? finish : isLast ? info : undefined) ?? {};
    const model = info.modelId ?? info.model?.modelId ?? this.user?.info.model?.modelId;
    const written = parts.filter((part) => part.type !== 'tool').map((part) => part.time?.end ?? part.lastMs);
    const firstTool = tools[0] && (tools[0].time?.start ?? tools[0].firstMs);
    const retries = parts.filter(({ type }) => type === 'retry');
    const startMs = this.clockMs;
    const endMs = latest([startMs, firstTool ?? latest([...written, isLast ? info.time?.completed : undefined])]);
    this.finishReason = finish?.reason ?? (isLast ? info.finish : undefined);
    this.answer = tools.length > 0 ? undefined : (text ?? this.answer);
    this.spans.push({
      spanId: spanIdOf(info.id, index),
      parentSpanId: this.parent,
      name: `chat ${model ?? ''}`.trim(),
      startMs,
      endMs,
      error: isLast ? errorText(info.error) : undefined,
      fields: {
        kind: 'model',
        model,
        provider: info.providerId ?? info.model?.providerId ?? this.user?.info.model?.providerId,
        finishReason: this.finishReason,
        ...(tokens && usageOf(tokens)),
        costUsd: cost || undefined,
        input: this.unread.length > 0 ? this.unread : undefined,
        output: [{ role: 'assistant', parts: output }],
        incidents:
          retries.length > 0 ? retries.map(({ time }) => ({ type: 'retry', timeMs: time?.created })) : undefined,
      },
      attributes: { 'swarmlord.message.id': info.id },
    });
    this.unread = tools.map(({ callId, output, error }) => ({
      role: 'tool',
      parts: [{ type: 'tool_call_response', id: callId, response: output ?? errorText(error) }],
    }));
    const calls = tools.map((part) => toolSpan(part, info.id, this.parent, endMs));
    this.spans.push(...calls);
    this.clockMs = latest([endMs, ...calls.map((call) => call.endMs)]);
  }
}

function toolSpan(part: SeenPart, messageId: string, parentSpanId: string, nowMs: number): ImportedSpan {
  const { id, tool = 'unknown', callId, input, output, status, time } = part;
  const startMs = time?.start ?? part.firstMs ?? nowMs;
  return {
    spanId: spanIdOf(messageId, 'tool', id),
    parentSpanId,
    name: tool,
    startMs,
    endMs: time?.end ?? part.lastMs ?? startMs,
    error: errorText(part.error) ?? (status === 'error' ? 'failed' : undefined),
    fields: { kind: 'tool', tool, toolCallId: callId, input, output },
    attributes: { 'swarmlord.tool.status': status },
  };
}

/** The five counts do not overlap, unless a stated total shows that the output already has the reasoning. */
function usageOf({ input, output, reasoning, total, cache, ...flat }: Tokens): NativeFields {
  const [read, write] = [cache?.read ?? flat.cacheRead, cache?.write ?? flat.cacheWrite];
  const inputTokens = input === undefined ? undefined : input + (read ?? 0) + (write ?? 0);
  const included = total === (inputTokens ?? 0) + (output ?? 0);
  return {
    inputTokens,
    outputTokens: output === undefined || included ? output : output + (reasoning ?? 0),
    cacheReadTokens: read,
    cacheWriteTokens: write,
    reasoningTokens: reasoning,
  };
}

function textOf(parts: SeenPart[], type: string): string | undefined {
  const written = parts.filter((part) => part.type === type && !part.synthetic && !part.ignored);
  return written.flatMap((part) => part.text ?? part.streamed ?? []).join('\n') || undefined;
}
