// An OpenAI-compatible chat server on loopback that answers from a script, so that real clients run offline.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface ModelRequest {
  body: any;
  headers: IncomingHttpHeaders;
  /** The text of the system messages, and of the last user message. */
  system: string;
  user: string;
  /** The tool results so far, oldest first. */
  results: string[];
  /** The names of the tools on offer. */
  tools: string[];
}

export interface ModelReply {
  text?: string;
  toolCalls?: { name: string; arguments: unknown }[];
  /** Fails the call. */
  error?: { status: number; message: string };
  delayMs?: number;
}

export interface ModelCall {
  request: ModelRequest;
  reply: ModelReply;
  /** A quarter of the characters, or 0 for a failed call. */
  inputTokens: number;
  outputTokens: number;
}

export interface ModelServer {
  /** The base URL, ending in `/v1`. */
  url: string;
  calls: ModelCall[];
  close(): Promise<void>;
}

export type ModelScript = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

export async function startModelServer(script: ModelScript): Promise<ModelServer> {
  const calls: ModelCall[] = [];
  const server = createServer(async (incoming, response) => {
    if (!incoming.url?.endsWith('/chat/completions')) return fail(response, 404, `No such path: ${incoming.url}`);
    try {
      const request = describe(await json(incoming), incoming.headers);
      const reply = await script(request);
      const tokens = (value: unknown) => (reply.error ? 0 : Math.ceil(JSON.stringify(value).length / 4));
      const outputTokens = tokens([reply.text, reply.toolCalls]);
      const call = { request, reply, inputTokens: tokens(request.body.messages), outputTokens };
      const id = calls.push(call);
      await sleep(reply.delayMs ?? 0);
      if (reply.error) fail(response, reply.error.status, reply.error.message);
      else complete(response, call, id);
    } catch (error) {
      // Not a 5xx, which clients would retry.
      fail(response, 400, `The script failed: ${error}`);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    calls,
    close: async () => {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function describe(body: any, headers: IncomingHttpHeaders): ModelRequest {
  const texts = (...roles: string[]): string[] =>
    body.messages
      .filter((message: any) => roles.includes(message.role))
      .map(({ content }: any) => (Array.isArray(content) ? content.map((part) => part.text).join('\n') : content));
  return {
    body,
    headers,
    system: texts('system', 'developer').join('\n'),
    user: texts('user').at(-1) ?? '',
    results: texts('tool'),
    tools: (body.tools ?? []).map((tool: any) => tool.function.name),
  };
}

function fail(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { message } }));
}

function complete(response: ServerResponse, call: ModelCall, id: number): void {
  const { request, reply, inputTokens, outputTokens } = call;
  const tool_calls = reply.toolCalls?.map((tool, index) => ({
    index,
    id: `call_${id}_${index}`,
    type: 'function',
    function: { name: tool.name, arguments: JSON.stringify(tool.arguments) },
  }));
  const message = { role: 'assistant', content: reply.text ?? null, tool_calls };
  const finish_reason = tool_calls ? 'tool_calls' : 'stop';
  const usage = {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
  };
  const head = { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model: request.body.model };
  if (!request.body.stream) {
    const completion = { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(completion));
    return;
  }
  const chunks = [
    { choices: [{ index: 0, delta: message, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage },
  ].map((chunk) => `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`${chunks.join('')}data: [DONE]\n\n`);
}
