// A coding agent that fixes a bug, runs the tests and asks to merge.
import { nativeAttributes } from '../../../model/native-attributes.js';
import { GPT, SONNET } from '../models.js';
import { checkPolicy, decide } from '../runtime.js';
import type { Scene, Stage } from '../stage.js';
import { Turn, type Agent } from '../turn.js';

const CODER: Agent = {
  name: 'coder',
  model: SONNET,
  prompt: ['You fix bugs in a web shop. Read before you edit, and run the tests.', 'Keep each change small.'],
  tools: {
    read_file: ['Read a file', 'path'],
    edit_file: ['Replace text in a file', 'path', 'old', 'new'],
    run_tests: ['Run the tests of a file', 'path'],
    run_shell: ['Run a shell command', 'command'],
    merge_change: ['Merge the change into the main branch', 'title'],
  },
};

const BUGS = [
  {
    goal: 'Fix the cart total, which ignores the quantity of each item.',
    edit: { path: 'src/cart.ts', old: 'sum + item.price', new: 'sum + item.price * item.quantity' },
    answer: "I fixed the cart total: it now multiplies each item's price by its quantity. The tests pass.",
  },
  {
    goal: 'The product list skips the first page of results. Fix the pagination.',
    edit: { path: 'src/products.ts', old: 'page * size', new: '(page - 1) * size' },
    answer: 'I fixed the pagination offset, so the product list shows the first page of results. The tests pass.',
  },
  {
    goal: 'Discount codes are rejected when typed in lower case. Make them case-insensitive.',
    edit: { path: 'src/discounts.ts', old: 'codes.get(code)', new: 'codes.get(code.toUpperCase())' },
    answer: 'Discount codes are now case-insensitive, so lower case codes are accepted. The tests pass.',
  },
];

/** `twist` happens between the edit and the tests. When it returns false, the run ends there. */
function fixBug(stage: Stage, twist?: (turn: Turn) => boolean | void, { testMs = 9000, caches = true } = {}): void {
  const { goal, edit, answer } = stage.random.pick(BUGS);
  const { path } = edit;
  const script = (turn: Turn): string => {
    turn.caches = caches;
    const reasoning = `The fault is most likely in ${path}.`;
    turn.use('read_file', { path }, `…\n  return ${edit.old};\n…`, { ms: 12, reasoning });
    turn.unshownTokens += stage.random.near(1800);
    turn.use('edit_file', edit, 'Edited 1 line.', {
      ms: 15,
      inside: () => checkPolicy(stage, 'workspace', 'fs:write'),
    });
    if (twist?.(turn) === false) return '';
    turn.use('run_tests', { path }, '14 passed, 0 failed', { ms: testMs });
    const review = {
      policy: 'merge-review',
      scope: 'repo:merge',
      decidedBy: 'code owner',
      reason: 'Small and tested.',
    };
    const inside = (): void => decide(stage, { kind: 'approval', verdict: 'allow', ...review }, 70_000);
    if (stage.random.chance(0.4)) turn.use('merge_change', { title: goal }, { merged: true }, { ms: 1100, inside });
    return turn.answer(answer);
  };
  Turn.play(stage, CODER, goal, script, {
    'gen_ai.workflow.name': 'fix-bug',
    'user.id': `developer-${stage.random.between(1, 6)}`,
    ...nativeAttributes({ origin: 'cli' }),
  });
}

function readAround(turn: Turn): void {
  for (const path of ['README.md', 'package.json', 'src/index.ts']) turn.use('read_file', { path }, '…', { ms: 12 });
}

function beTurnedAway(turn: Turn, attempts: number, errorType: string, error: string): void {
  for (let attempt = 1; attempt <= attempts; attempt++) {
    if (attempt > 1) turn.stage.spend(500 * 2 ** attempt);
    turn.failCall(errorType, error, { attempt });
  }
}

export const usual: Scene = (stage) => fixBug(stage);

export const unusual: Record<string, Scene> = {
  slowTests: (stage) => fixBug(stage, undefined, { testMs: 150_000 }),
  uncachedPrompt: (stage) => fixBug(stage, readAround, { caches: false }),
  fallback: (stage) =>
    fixBug(stage, (turn) => {
      beTurnedAway(turn, 2, 'overloaded_error', '529 Overloaded');
      stage.note({ incidents: [{ type: 'fallback', rule: 'provider-overloaded', timeMs: stage.nowMs }] });
      turn.model = GPT;
    }),
  retryStorm: (stage) =>
    fixBug(stage, (turn) => {
      beTurnedAway(turn, 6, 'rate_limit_error', '429 Too Many Requests');
      stage.note({ errorType: 'rate_limit_error' }, 'Gave up after 6 attempts: 429 Too Many Requests');
      return false;
    }),
  deniedCommand: (stage) =>
    fixBug(stage, (turn) => {
      const denial = 'Commands may not reach the production database.';
      turn.use('run_shell', { command: 'psql production -c "select * from orders limit 5"' }, `Denied: ${denial}`, {
        ms: 2,
        reasoning: 'Real orders would show whether the fix is right.',
        inside: () => checkPolicy(stage, 'no-production-access', 'shell:exec', denial),
      });
    }),
  inventedTool: (stage) =>
    fixBug(stage, (turn) => {
      const failure = { ms: 2, error: 'No such tool: lint_file', fields: { errorType: 'UnknownTool' } };
      turn.use('lint_file', { fix: true }, '', failure);
    }),
};
