// A scheduled job on a self-hosted model.
import { nativeAttributes } from '../../../model/native-attributes.js';
import { LOCAL } from '../models.js';
import type { Scene, Stage } from '../stage.js';
import { Turn, type Agent } from '../turn.js';

const ANALYST: Agent = {
  name: 'analyst',
  model: LOCAL,
  prompt: ['You write short reports from the sales database. Quote figures exactly.'],
  tools: { run_query: ['Run a read-only SQL query', 'sql'] },
};

const REPORTS = [
  {
    goal: 'Report which products are low in stock.',
    sql: 'SELECT product, units FROM stock WHERE units < 10',
    rows: { 'wool rug': 4, 'oak bookshelf': 7 },
    answer: 'Two products are low in stock: the wool rug, with 4 units, and the oak bookshelf, with 7.',
  },
  {
    goal: "Summarise yesterday's sales by department.",
    sql: 'SELECT department, sum(total) FROM sales WHERE day = yesterday() GROUP BY department',
    rows: { furniture: 8420, kitchen: 3115, lighting: 1980 },
    answer: "Yesterday's sales by department: furniture $8,420, kitchen $3,115 and lighting $1,980.",
  },
];

const TIMEOUT = 'Timed out waiting for a database connection';

/** The query fails `failures` times, and the runtime makes two attempts. */
function report(stage: Stage, failures = 0): void {
  const { goal, sql, rows, answer } = stage.random.pick(REPORTS);
  const outcome = (attempt: number): object =>
    attempt > failures
      ? { ms: 700, fields: { attempt } }
      : { ms: 5000, error: TIMEOUT, fields: { attempt, errorType: 'TimeoutError' } };
  const script = (turn: Turn): string => {
    turn.caches = false;
    turn.use('run_query', { sql }, rows, { reasoning: 'One query is enough for this.', ...outcome(1) });
    if (failures > 0) turn.execute('run_query', { sql }, rows, outcome(2));
    if (failures < 2) {
      const distance = stage.random.near(200) / 1000;
      stage.note({ reportedDrift: [{ source: 'sample-runtime', distance, threshold: 0.75, drifted: false }] });
      return turn.answer(answer);
    }
    stage.note({ errorType: 'TimeoutError' }, TIMEOUT);
    return '';
  };
  const attributes = { 'gen_ai.workflow.name': 'shop-report', ...nativeAttributes({ origin: 'schedule' }) };
  Turn.play(stage, ANALYST, goal, script, attributes);
}

export const usual: Scene = (stage) => report(stage);

export const unusual: Record<string, Scene> = {
  retriedQuery: (stage) => report(stage, 1),
  databaseDown: (stage) => report(stage, 2),
};
