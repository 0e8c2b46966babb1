import type { Content } from '../model/content.js';
import type { Analyser, Assembly, RecordsOf, Run } from '../model/run.js';
import type { RunTree, Step } from '../model/step.js';
import type { ByTokenKind } from '../model/usage.js';
import { StepContent } from './content/step-content.js';
import type { KeyRules } from './describe/key-rules.js';
import { findProblems, suspectSteps } from './findings/index.js';
import { hasCutList } from './findings/tool-lists.js';
import { keyRulesFor, pricesFor, type ProcessorOptions } from './options.js';
import type { Prices } from './price/prices.js';
import { assemble } from './runs/assemble.js';
import { rollUp } from './runs/roll-up.js';
import { textSources } from './runs/run-text.js';

/** Raise it when the same records would give another result: a newer analysis then replaces an older one. */
export const ANALYSER_VERSION = 1;

/** The processors that need a whole run. All of it is a pure function of the run's records. */
export class RunAnalyser implements Analyser {
  private readonly rules: KeyRules;
  private readonly prices: Prices;

  constructor(options: ProcessorOptions = {}) {
    this.rules = keyRulesFor(options);
    this.prices = pricesFor(options);
  }

  assemble(traces: Step[][]): Assembly {
    return assemble(traces);
  }

  wantedText(tree: RunTree): Step[] {
    const { goal, answer, tools } = textSources(tree);
    return [...goal, ...answer, ...tools, ...suspectSteps(tree)];
  }

  analyse(tree: RunTree, recordsOf: RecordsOf): Run {
    // One step often holds the goal, the tools and the answer.
    let read: Map<Step, Content> | undefined;
    const contentOf = (step: Step): Content => {
      const content = (read ??= new Map<Step, Content>()).get(step) ?? this.content(step, recordsOf);
      read.set(step, content);
      return content;
    };
    const run = rollUp(tree, contentOf, this.prices);
    run.findings = findProblems(run, { of: contentOf, isCut: (step) => recordsOf(step).some(hasCutList) });
    return run;
  }

  content(step: Step, recordsOf: RecordsOf): Content {
    return new StepContent(step, recordsOf(step), this.rules);
  }

  costByKind(step: Step): ByTokenKind | undefined {
    return this.prices.costByKind(step, step.startMs);
  }
}
