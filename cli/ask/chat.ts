import { z } from 'zod';
import { parseJson } from '../../model/json.js';
import { messageOf, UserError } from '../../model/errors.js';
import { clip } from '../../model/format.js';

/** An OpenAI-compatible endpoint. */
export interface ChatModel {
  url: string;
  model: string;
  key?: string;
}

const toolCall = z.looseObject({
  id: z.string().optional(),
  function: z.looseObject({ name: z.string(), arguments: z.unknown() }),
});
/** Loose, because some providers need fields of their own sent back with the next request. */
const reply = z.looseObject({ content: z.string().nullish(), tool_calls: z.array(toolCall).nullish() });
const completion = z.object({
  choices: z.array(z.object({ message: reply, finish_reason: z.string().nullish() })).min(1),
});
const failure = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform((e) => e.message)]),
});

export type ToolCall = z.output<typeof toolCall>;

export async function chat(
  { url, model, key }: ChatModel,
  request: object,
): Promise<z.output<typeof completion>['choices'][0]> {
  const endpoint = new URL(url);
  endpoint.pathname = endpoint.pathname.replace(/\/*(chat\/completions\/*)?$/, '/chat/completions');
  const where = endpoint.origin + endpoint.pathname;
  const hidden = (text: string): string => clip(key ? text.replaceAll(key, '[hidden]') : text, 500);
  let response: Response;
  let body: unknown;
  try {
    response = await fetch(endpoint, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', ...(key && { Authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, ...request }),
      // Runs go to the address that the user gave, and to no other.
      redirect: 'error',
    });
    body = parseJson(await response.text());
  } catch (error) {
    const reason = hidden(messageOf((error as Error).cause ?? error));
    throw new UserError(`No model answers at ${where} (${reason}). Check --llm-url.`);
  }
  const choice = completion.safeParse(body).data?.choices[0];
  if (response.ok && choice) return choice;
  const reason =
    failure.safeParse(body).data?.error ?? 'The reply is not a chat completion. Does --llm-url end in /v1?';
  throw new UserError(`The model at ${where} answered ${response.status}: ${hidden(reason)}`);
}
