// The lists of a run's row that hold its work: model calls, their sums, tool calls and turns.
import type { Run } from '../../model/run.js';
import { Flags, Labels, Optionals, Wholes32 } from './native-columns.js';
import { listOf, TokenFields, WorkFields } from './run-fields.js';
import { agentOf, spendOf } from './spend.js';

export class SpendLists {
  private readonly own = {
    agent: new Labels(),
    model: new Labels(),
    provider: new Labels(),
    cost_usd: new Optionals('Float64'),
  };
  private readonly unpriced = new Wholes32();
  private readonly tokens = new TokenFields();
  readonly columns = {
    spend: listOf(this.own),
    spend_figures: listOf({ unpriced_calls: this.unpriced, ...this.tokens.fields }),
  };

  add(run: Run): void {
    const { own, columns } = this;
    const sums = spendOf(run.modelCalls);
    columns.spend.add(sums.length);
    columns.spend_figures.add(sums.length);
    for (const { agent, model, provider, unpricedCalls, usage } of sums) {
      own.agent.add(agent);
      own.model.add(model);
      own.provider.add(provider);
      own.cost_usd.add(usage.costUsd);
      this.unpriced.add(unpricedCalls);
      this.tokens.add(usage);
    }
  }
}

export class CallLists {
  private readonly work = new WorkFields();
  private readonly own = {
    model: new Labels(),
    provider: new Labels(),
    cost_source: new Labels(),
    finish_reason: new Labels(),
    cost_usd: new Optionals('Float64'),
  };
  private readonly figures = { embedding: new Flags(), calls: new Wholes32() };
  private readonly tokens = new TokenFields();
  readonly columns = {
    call: listOf({ ...this.work.fields, ...this.own }),
    call_figures: listOf({ ...this.work.figures, ...this.figures, ...this.tokens.fields }),
  };

  add({ modelCalls, startMs }: Run): void {
    const { own, figures, columns } = this;
    columns.call.add(modelCalls.length);
    columns.call_figures.add(modelCalls.length);
    for (const call of modelCalls) {
      const { step, model, costSource, calls, usage } = call;
      this.work.add(step, agentOf(call), startMs);
      own.model.add(model);
      own.provider.add(step.provider);
      own.cost_source.add(costSource);
      own.finish_reason.add(step.finishReason);
      own.cost_usd.add(usage.costUsd);
      figures.embedding.add(step.kind === 'embedding');
      figures.calls.add(calls);
      this.tokens.add(usage);
    }
  }
}

export class ToolLists {
  private readonly work = new WorkFields();
  private readonly name = new Labels();
  readonly columns = {
    tool: listOf({ ...this.work.fields, name: this.name }),
    tool_figures: listOf(this.work.figures),
  };

  add({ toolCalls, startMs }: Run): void {
    this.columns.tool.add(toolCalls.length);
    this.columns.tool_figures.add(toolCalls.length);
    for (const step of toolCalls) {
      this.work.add(step, step.agent, startMs);
      this.name.add(step.tool);
    }
  }
}

export class TurnLists {
  private readonly work = new WorkFields();
  private readonly parentAgent = new Labels();
  readonly columns = {
    turn: listOf({ ...this.work.fields, parent_agent: this.parentAgent }),
    turn_figures: listOf(this.work.figures),
  };

  add({ turns, startMs }: Run): void {
    this.columns.turn.add(turns.length);
    this.columns.turn_figures.add(turns.length);
    for (const step of turns) {
      this.work.add(step, step.agent, startMs);
      this.parentAgent.add(step.parent?.agent);
    }
  }
}
