import { Option, type Command } from 'commander';
import type { RunLog } from '../../model/api/log.js';
import { UserError } from '../../model/errors.js';
import type { ChatModel } from '../ask/chat.js';
import { Client, clientCommand, printJson, type ClientOptions } from '../client.js';
import { runPath } from '../reading.js';
import { dim, yellow } from '../terminal/style.js';
import { harmless, oneLine } from '../terminal/text.js';
import { fit, terminalWidth, wrap } from '../terminal/width.js';

type Options = ClientOptions & { run?: string; tenant?: string; llmUrl?: string; llmModel?: string; llmKey?: string };

const SETUP = `Name any OpenAI-compatible endpoint whose model can call tools. For a local Ollama:
  export SPANWAKE_LLM_URL=http://127.0.0.1:11434/v1 SPANWAKE_LLM_MODEL=qwen3
A hosted one also needs SPANWAKE_LLM_KEY, and is sent the parts of your runs that the model reads.`;

export function register(program: Command): void {
  const setting = (flags: string, help: string, name: string): Option =>
    new Option(flags, help).env(`SPANWAKE_${name}`);
  clientCommand(program, 'ask <QUESTION...>', 'have a model of your choice answer a question about your runs')
    .option('--run <RUN>', 'let it read this run only')
    .option('--tenant <NAME>', "that run's tenant, where several have its id")
    .addOption(setting('--llm-url <URL>', "the endpoint's base URL", 'LLM_URL'))
    .addOption(setting('--llm-model <NAME>', 'the model', 'LLM_MODEL'))
    .addOption(setting('--llm-key <KEY>', "the endpoint's API key", 'LLM_KEY'))
    .addHelpText('after', `\n${SETUP}\n\nExample:\n  spanwake ask 'Which agent cost the most this week, and why?'`)
    .action((words: string[], options: Options) => ask(words.join(' '), options));
}

function chatModel({ llmUrl: url, llmModel: model, llmKey: key }: Options): ChatModel {
  if (!url || !model) {
    const missing = url ? '--llm-model is not set' : model ? '--llm-url is not set' : 'No model is configured';
    throw new UserError(
      `${missing}, so nothing was sent.\n${SETUP}\n\`spanwake why RUN\` explains a run without a model.`,
    );
  }
  if (!/^https?:\/\/[^@/]+(\/|$)/.test(url) || !URL.canParse(url))
    throw new UserError('--llm-url must be like http://127.0.0.1:11434/v1. A key goes in --llm-key.');
  return { url, model, key: key?.trim() };
}

async function ask(question: string, options: Options): Promise<void> {
  const model = chatModel(options);
  if (!question.trim()) throw new UserError('The question is empty.');
  if (options.tenant !== undefined && options.run === undefined) throw new UserError('--tenant goes with --run.');
  const client = new Client(options);
  // Before the model is paid for: is there a collector, and such a run?
  await client.get('/api/status');
  const log =
    options.run === undefined
      ? undefined
      : await client.get<RunLog>(runPath(options.run, '/log'), { tenant: options.tenant });

  const { answer } = await import('../ask/answer.js');
  const result = await answer(client, model, question, {
    run: log?.run,
    onCall({ name, arguments: given }) {
      if (process.stderr.isTTY) console.error(dim(fit(oneLine(`→ ${name} ${JSON.stringify(given)}`), terminalWidth())));
    },
  });
  if (options.json) return printJson(result);
  const notes = [
    result.cut && yellow("The answer was cut by the model's length limit."),
    result.toolCalls.length === 0 && yellow('The model read no runs before it answered.'),
    ...result.citedRuns.map((runId) => dim(`Cited run: ${oneLine(runId)}`)),
  ].filter(Boolean);
  console.log(wrap([harmless(result.answer), notes.join('\n')].filter(Boolean).join('\n\n')));
}
