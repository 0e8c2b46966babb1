// The lists of a run's row that hold what was reported or found in it. In most runs they are empty.
import type { Run } from '../../model/run.js';
import { Flags, Floats, Lists, Optionals, Texts, type Fields } from './native-columns.js';
import { listOf, PlaceFields } from './run-fields.js';

type Placed = Parameters<PlaceFields['add']>[0];

class ReportList<Item extends Placed, Own extends Fields> {
  readonly column: Lists;
  private readonly place = new PlaceFields();
  private readonly own: Own;
  private readonly addOwn: (own: Own, item: Item) => void;

  constructor(own: Own, addOwn: (own: Own, item: Item) => void) {
    this.own = own;
    this.addOwn = addOwn;
    this.column = listOf({ ...this.place.fields, ...own });
  }

  add(items: Item[]): void {
    this.column.add(items.length);
    for (const item of items) {
      this.place.add(item);
      this.addOwn(this.own, item);
    }
  }
}

export class ReportLists {
  /** Text, so it has a column and an expiry of its own. */
  private readonly reason = new Texts();

  private readonly decisions = new ReportList(
    {
      kind: new Texts(),
      policy: new Texts(),
      scope: new Texts(),
      tool: new Texts(),
      verdict: new Texts(),
      decided_by: new Texts(),
      wait_ms: new Optionals('Float64'),
    },
    (own, decision: Run['decisions'][number]) => {
      own.kind.add(decision.kind);
      own.policy.add(decision.policy);
      own.scope.add(decision.scope);
      own.tool.add(decision.tool);
      own.verdict.add(decision.verdict);
      own.decided_by.add(decision.decidedBy);
      own.wait_ms.add(decision.waitMs);
      this.reason.add(decision.reason);
    },
  );

  private readonly findings = new ReportList(
    { type: new Texts(), message: new Texts() },
    (own, finding: Run['findings'][number]) => {
      own.type.add(finding.type);
      own.message.add(finding.message);
    },
  );

  private readonly incidents = new ReportList(
    { type: new Texts(), rule: new Texts(), target: new Texts() },
    (own, { type, rule, step }: Run['incidents'][number]) => {
      own.type.add(type);
      own.rule.add(rule);
      own.target.add(step.tool ?? step.model);
    },
  );

  private readonly evaluations = new ReportList(
    { name: new Texts(), score: new Optionals('Float64'), label: new Texts() },
    (own, evaluation: Run['evaluations'][number]) => {
      own.name.add(evaluation.name);
      own.score.add(evaluation.score);
      own.label.add(evaluation.label);
    },
  );

  private readonly reportedDrift = new ReportList(
    { source: new Texts(), distance: new Floats(), threshold: new Optionals('Float64'), drifted: new Flags() },
    (own, drift: Run['reportedDrift'][number]) => {
      own.source.add(drift.source);
      own.distance.add(drift.distance);
      own.threshold.add(drift.threshold);
      own.drifted.add(drift.drifted);
    },
  );

  readonly columns = {
    decision: this.decisions.column,
    decision_reasons: new Lists(this.reason),
    finding: this.findings.column,
    incident: this.incidents.column,
    evaluation: this.evaluations.column,
    reported: this.reportedDrift.column,
  };

  add(run: Run): void {
    this.decisions.add(run.decisions);
    this.columns.decision_reasons.add(run.decisions.length);
    this.findings.add(run.findings);
    this.incidents.add(run.incidents);
    this.evaluations.add(run.evaluations);
    this.reportedDrift.add(run.reportedDrift);
  }
}
