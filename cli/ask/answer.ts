import { z } from 'zod';
import type { RunRef } from '../../model/api/runs.js';
import { parseJson } from '../../model/json.js';
import { messageOf, UserError } from '../../model/errors.js';
import { clip } from '../../model/format.js';
import type { Client } from '../client.js';
import { LONGEST_ERROR } from '../mcp/bounded.js';
import { GUIDE, TOOLS, type Tool } from '../mcp/tools.js';
import { chat, type ChatModel, type ToolCall } from './chat.js';

export interface Answer {
  answer: string;
  /** The model stopped at its length limit. */
  cut: boolean;
  /** The runs that the answer names and that the tools did return, so none is invented. */
  citedRuns: string[];
  toolCalls: { name: string; arguments: unknown }[];
}

const MOST_ROUNDS = 12;
const MOST_CALLS_IN_ROUND = 8;

/** Lets a model read runs through the tools until it answers. With `run`, it can read that run and no other. */
export async function answer(
  client: Client,
  model: ChatModel,
  question: string,
  { run, onCall }: { run?: RunRef; onCall(call: Answer['toolCalls'][0]): void },
): Promise<Answer> {
  const tools = run ? TOOLS.filter(({ input }) => 'run' in input.shape).map((tool) => pinned(tool, run)) : TOOLS;
  const offered = tools.map(({ name, description, input }) => ({
    type: 'function',
    function: { name, description, parameters: { ...z.toJSONSchema(input, { io: 'input' }), $schema: undefined } },
  }));
  const messages: object[] = [
    { role: 'system', content: instructions(run) },
    { role: 'user', content: question },
  ];
  const seen = new Set(run ? [run.runId] : []);
  const toolCalls: Answer['toolCalls'] = [];

  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const last = round === MOST_ROUNDS ? { tool_choice: 'none' } : {};
    const { message, finish_reason } = await chat(model, { messages, tools: offered, ...last });
    if (!message.tool_calls?.length) {
      const text = message.content?.trim();
      if (!text) throw new UserError('The model gave an empty answer. Ask again, or try another model.');
      return { answer: text, cut: finish_reason === 'length', citedRuns: cited(text, seen, run), toolCalls };
    }
    messages.push({ ...message, role: 'assistant' });
    for (const [index, call] of message.tool_calls.entries()) {
      let content = `Error: make at most ${MOST_CALLS_IN_ROUND} calls at once.`;
      if (index < MOST_CALLS_IN_ROUND) {
        const made = { name: call.function.name, arguments: argumentsOf(call) };
        toolCalls.push(made);
        onCall(made);
        content = await resultOf(client, tools, made);
      }
      for (const [, id] of content.matchAll(/"(?:runId|run_id)":("[^"\\]*(?:\\.[^"\\]*)*")/g))
        seen.add(JSON.parse(id) as string);
      messages.push({ role: 'tool', tool_call_id: call.id, content });
    }
  }
  throw new UserError(
    `The model had no answer after ${MOST_ROUNDS} rounds of reading. Ask something narrower, or give --run.`,
  );
}

function instructions(run?: RunRef): string {
  return `${GUIDE}
Answer the user's question from what the tools return, briefly and in plain text. If they do not hold the answer, say so.
Cite each run that you rely on by its whole run id. It is now ${new Date().toISOString()}.
${run ? `The question is about the run ${JSON.stringify(run.runId)}, which is the one that the tools read.` : ''}`.trim();
}

function pinned(tool: Tool, { runId, tenant }: RunRef): Tool {
  const input = tool.input.omit({ run: true, tenant: true });
  return { ...tool, input, call: (client, given) => tool.call(client, { ...(given as object), run: runId, tenant }) };
}

/** Some servers send an object where the protocol has JSON text. */
function argumentsOf({ function: { arguments: given } }: ToolCall): unknown {
  return typeof given === 'string' ? (parseJson(given || '{}') ?? given) : (given ?? {});
}

/** A mistake goes back to the model, which can mend it. */
async function resultOf(
  client: Client,
  tools: Tool[],
  { name, arguments: given }: Answer['toolCalls'][0],
): Promise<string> {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) return `Error: there is no such tool. Use ${tools.map((known) => known.name).join(', ')}.`;
  if (typeof given !== 'object') return 'Error: the arguments must be a JSON object.';
  try {
    // Models often write null for an argument that they leave out.
    return await tool.call(
      client,
      Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null)),
    );
  } catch (error) {
    return `Error: ${clip(error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error), LONGEST_ERROR)}`;
  }
}

/** A model may shorten a long id, as people do. */
function cited(text: string, seen: Set<string>, run?: RunRef): string[] {
  const words: string[] = text.match(/[\w-]+/g) ?? [];
  const isPrefix = (id: string): boolean =>
    words.some((word) => word.length >= 8 && /\d/.test(word) && !seen.has(word) && id.startsWith(word));
  const isNamed = (id: string): boolean => (/^[\w-]+$/.test(id) ? words.includes(id) : id !== '' && text.includes(id));
  return [...seen].filter((id) => id === run?.runId || isNamed(id) || isPrefix(id));
}
