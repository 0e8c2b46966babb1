import { nativeAttributes, type NativeFields } from '../../model/native-attributes.js';
import { asText, type Attributes } from './otlp.js';
import type { Stage } from './stage.js';

export interface Model {
  name: string;
  provider: string;
  msPerToken: number;
}

export interface Agent {
  name: string;
  model: Model;
  /** Its system prompt, and a sentence that every other release adds. */
  prompt: [always: string, sometimes?: string];
  tools: Record<string, [description: string, ...parameters: string[]]>;
}

export interface ToolUse {
  reasoning?: string;
  /** How long the tool usually takes. */
  ms?: number;
  error?: string;
  fields?: NativeFields;
  /** What happens inside the tool's span: a policy check, an approval. */
  inside?: () => void;
}

interface Message {
  role: string;
  parts: object[];
}

/** Real prompts are longer than anyone wants to read in a sample. The token counts allow for the rest. */
const UNSHOWN_TOKENS = 1400;
const CACHE_BLOCK = 128;

const said = (role: string, content: string): Message => ({ role, parts: [{ type: 'text', content }] });
const tokensIn = (value: unknown): number => Math.ceil(asText(value).length / 4);

/** One invocation of an agent: its conversation with a model, and the tools that it calls. */
export class Turn {
  readonly stage: Stage;
  model: Model;
  caches = true;
  /** Tokens of tool results that the samples show only the start of. */
  unshownTokens = UNSHOWN_TOKENS;
  private readonly agent: Agent;
  private readonly messages: Message[];
  private cachedTokens = 0;

  /** Plays `script`, which returns the agent's answer, inside the agent's span. */
  static play(stage: Stage, agent: Agent, goal: string, script: (turn: Turn) => string, more: Attributes = {}): string {
    const attributes = {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': agent.name,
      'gen_ai.input.messages': [said('user', goal)],
      ...more,
    };
    return stage.span(`invoke_agent ${agent.name}`, attributes, (span) => {
      const answer = script(new Turn(stage, agent, goal));
      if (answer) span.attributes['gen_ai.output.messages'] = [said('assistant', answer)];
      return answer;
    });
  }

  private constructor(stage: Stage, agent: Agent, goal: string) {
    this.stage = stage;
    this.agent = agent;
    this.model = agent.model;
    this.messages = [said('user', goal)];
  }

  /** The model asks for a tool, and the tool runs. `result` may be work, such as another agent's turn. */
  use(tool: string, args: object, result: unknown, options: ToolUse = {}): void {
    const id = `call_${this.stage.random.hex(12)}`;
    this.generate({ type: 'tool_call', id, name: tool, arguments: args }, 'tool_call', options.reasoning);
    this.execute(tool, args, result, options, id);
  }

  /** Runs a tool with no word from the model, as a runtime does when it retries. */
  execute(tool: string, args: object, result: unknown, options: ToolUse = {}, id?: string): void {
    const { ms = 180, error, fields = {}, inside } = options;
    const attributes = {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': tool,
      'gen_ai.tool.call.id': id,
      'gen_ai.tool.call.arguments': args,
    };
    this.stage.span(`execute_tool ${tool}`, attributes, (span) => {
      inside?.();
      const response = error ?? (typeof result === 'function' ? result() : result);
      this.stage.spend(ms);
      this.stage.note(fields, error);
      if (!error) span.attributes['gen_ai.tool.call.result'] = response;
      this.messages.push({ role: 'tool', parts: [{ type: 'tool_call_response', id, name: tool, response }] });
    });
  }

  delegate(to: Agent, task: string, script: (turn: Turn) => string, reasoning?: string): string {
    let answer = '';
    const work = (): string => (answer = Turn.play(this.stage, to, task, script));
    this.use('delegate', { agent: to.name, task }, work, { reasoning, ms: 5 });
    return answer;
  }

  answer(text: string, reasoning?: string, finishReason = 'stop', fields: NativeFields = {}): string {
    this.generate({ type: 'text', content: text }, finishReason, reasoning, fields);
    return text;
  }

  /** A model call that the provider turns away. */
  failCall(errorType: string, error: string, fields: NativeFields = {}): void {
    this.stage.span(`chat ${this.model.name}`, { ...this.request(), 'error.type': errorType }, () => {
      this.stage.spend(350);
      this.stage.note(fields, error);
    });
  }

  private generate(part: object, finishReason: string, reasoning?: string, fields: NativeFields = {}): void {
    const { model, stage, cachedTokens } = this;
    const parts = reasoning ? [{ type: 'reasoning', content: reasoning }, part] : [part];
    const inputTokens = this.unshownTokens + tokensIn([this.agent.prompt, this.agent.tools, this.messages]);
    const reasoningTokens = reasoning ? tokensIn(reasoning) + stage.random.near(120) : 0;
    const outputTokens = tokensIn(part) + reasoningTokens;
    if (this.caches) this.cachedTokens = inputTokens - (inputTokens % CACHE_BLOCK);
    const attributes = {
      ...this.request(),
      'gen_ai.response.id': `resp_${stage.random.hex(16)}`,
      'gen_ai.response.finish_reasons': [finishReason],
      'gen_ai.output.messages': [{ role: 'assistant', parts, finish_reason: finishReason }],
      'gen_ai.usage.input_tokens': inputTokens,
      'gen_ai.usage.output_tokens': outputTokens,
      'gen_ai.usage.reasoning.output_tokens': reasoningTokens || undefined,
      'gen_ai.usage.cache_read.input_tokens': cachedTokens,
      'gen_ai.usage.cache_creation.input_tokens':
        model.provider === 'anthropic' ? this.cachedTokens - cachedTokens : undefined,
      ...nativeAttributes(fields),
    };
    stage.span(`chat ${model.name}`, attributes, () => stage.spend(400 + outputTokens * model.msPerToken));
    this.messages.push({ role: 'assistant', parts: [part] });
  }

  private request(): Attributes {
    const { prompt, tools } = this.agent;
    const definitions = Object.entries(tools).map(([name, [description, ...required]]) => {
      const properties = Object.fromEntries(required.map((parameter) => [parameter, { type: 'string' }]));
      return { type: 'function', name, description, parameters: { type: 'object', properties, required } };
    });
    return {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': this.model.provider,
      'gen_ai.request.model': this.model.name,
      'gen_ai.system_instructions': [{ type: 'text', content: this.stage.release % 2 ? prompt.join(' ') : prompt[0] }],
      'gen_ai.tool.definitions': definitions.length > 0 ? definitions : undefined,
      'gen_ai.input.messages': [...this.messages],
    };
  }
}
