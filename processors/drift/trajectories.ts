import type { Content } from '../../model/content.js';
import type { Trajectory, TrajectoryStep } from '../../model/drift.js';
import type { Run } from '../../model/run.js';
import { byStart, type RunTree, type Step } from '../../model/step.js';
import { firstText, textSources, type TextSources } from '../runs/run-text.js';
import { askedIn, type Exchange, exchangesOf } from './conversation.js';
import { MAX_ACTIONS } from './reading.js';
import { spread } from './similarity.js';

/** A part of a run that is scored against a task of its own. */
export interface RunPart {
  level: 'run' | 'turn';
  step: Step;
  trajectory: Trajectory;
}

type ContentOf = (step: Step) => Content;

/** An agent invocation with a task, or the run, with the steps that no such invocation inside it owns. */
interface Scope {
  turn?: Step;
  sources: TextSources;
  calls: Step[];
  actions: Step[];
}

/** These bound the cost of a run. */
const MAX_TURNS = 32;
const MAX_TEXT_BYTES = 32 * 2 ** 20;

/** The steps whose text `partsOf` reads, beyond those of the run's own goal and answer. */
export function textNeeded(tree: RunTree): Step[] {
  const scopes = scopesOf(tree);
  const size = (step: Step): number => (step.inputLength ?? 0) + (step.outputLength ?? 0);
  let bytes = 0;
  return [
    ...scopes.flatMap(({ sources, calls }) => [...sources.goal, ...sources.answer, ...calls.slice(-1)]),
    ...scopes
      .flatMap(({ actions }) => actions)
      .sort((a, b) => size(a) - size(b))
      .filter((step) => (bytes += size(step)) <= MAX_TEXT_BYTES),
  ];
}

/** The run first, if it has a goal, then each agent invocation. A conversation is cut into its turns. */
export function partsOf(run: Run, contentOf: ContentOf): RunPart[] {
  const parts = scopesOf(run.tree).flatMap((scope): RunPart[] => {
    const { turn, sources } = scope;
    const said = turn ? firstText(sources.goal, ({ goal }) => goal, contentOf) : run.goal;
    const output = (turn ? firstText(sources.answer, ({ answer }) => answer, contentOf) : run.answer) ?? '';
    if (!said) return [];
    // The last model call holds the whole conversation: what came before this run, and the turns within it.
    const last = scope.calls.at(-1) ?? sources.answer.find(({ kind }) => kind === 'model') ?? sources.goal[0];
    const history = exchangesOf(last ? contentOf(last).inputMessages : []);
    const first = startOf(history, said, scope.calls.length);
    const own = first < 0 ? [] : history.slice(first);
    const asked = askedIn(said, history.slice(0, Math.max(first, 0)));
    const whole: RunPart = {
      level: turn ? 'turn' : 'run',
      step: turn ?? run.tree.tops[0],
      trajectory: {
        goal: asked.goal,
        earlier: [
          ...own
            .slice(1)
            .map((exchange) => exchange.said)
            .reverse(),
          ...(asked.earlier ?? []),
        ],
        steps: stepsOf(scope, own, contentOf),
        output,
      },
    };
    if (own.length < 2 || scope.calls.length < 2) return [whole];
    const turns = conversationTurns(history, first, output, scope);
    return turn ? turns : [whole, ...turns];
  });
  return spread(parts, MAX_TURNS + 1);
}

/** The exchange with which a scope began. The same words may have been said before, so its model calls are counted back. */
function startOf(history: Exchange[], said: string, calls: number): number {
  let start = -1;
  let replies = 1;
  for (let i = history.length - 1; i >= 0 && (start < 0 || replies < calls); i--) {
    replies += history[i].replies;
    if (history[i].said === said.trim()) start = i;
  }
  return start;
}

function conversationTurns(history: Exchange[], first: number, output: string, scope: Scope): RunPart[] {
  const indices = history.map((_, i) => i).filter((i) => i >= first);
  return spread(indices, MAX_TURNS).map((i) => {
    const later = history.slice(i + 1);
    const callsAfter = later.reduce((sum, { replies }) => sum + replies, Math.min(1, later.length));
    return {
      level: 'turn',
      step: scope.calls.at(-1 - callsAfter) ?? scope.calls[0],
      trajectory: {
        ...askedIn(history[i].said, history.slice(0, i)),
        steps: stepsInMessages([history[i]], scope),
        output: later.length > 0 ? history[i].output : output,
      },
    };
  });
}

/** Tool spans tell what was done. Where there are none, or they have no text, the messages do. */
function stepsOf(scope: Scope, exchanges: Exchange[], contentOf: ContentOf): TrajectoryStep[] {
  const inMessages = scope.calls.length > 0 ? stepsInMessages(exchanges, scope) : [];
  if (inMessages.length > 0 && !scope.actions.some((step) => step.outputLength)) return inMessages;
  return scope.actions.map((step) => {
    const content = contentOf(step);
    return {
      role: 'tool',
      tool: step.kind === 'retrieval' ? 'retrieve' : (step.tool ?? step.name),
      args: content.arguments,
      result: content.result ?? content.documents.map(({ text }) => text),
      error: step.status === 'error' ? step.statusMessage || 'failed' : undefined,
      spanId: step.spanId,
    };
  });
}

function stepsInMessages(exchanges: Exchange[], { actions }: Scope): TrajectoryStep[] {
  const spanOfCall = new Map(actions.map(({ toolCallId, spanId }) => [toolCallId, spanId]));
  return exchanges
    .flatMap(({ steps }) => steps)
    .map(({ callId, ...step }) => ({ ...step, spanId: callId && spanOfCall.get(callId) }));
}

function scopesOf(tree: RunTree): Scope[] {
  const nearestAgent = ownersIn(tree, (step) => step.kind === 'agent');
  const agents = [...nearestAgent].flatMap(([turn, steps]) => (turn ? [{ turn, steps }] : []));
  const withText = agents.filter(({ steps }) => steps.some(({ kind, inputLength }) => inputLength && kind !== 'tool'));
  const sourcesOf = new Map<Step | undefined, TextSources>([[undefined, textSources(tree)]]);
  for (const { turn, steps } of spread(withText, MAX_TURNS)) sourcesOf.set(turn, textSources({ ...tree, steps }));

  const tasked = new Set(withText.map(({ turn }) => turn));
  const owned = ownersIn(tree, (step) => tasked.has(step));
  return [...sourcesOf].map(([turn, sources]) => {
    const steps = (owned.get(turn) ?? []).toSorted(byStart);
    const actions = steps.filter(({ kind }) => kind === 'tool' || kind === 'retrieval');
    const calls = steps.filter(
      ({ kind, inputLength, parent }) => kind === 'model' && inputLength && parent?.kind !== 'tool',
    );
    return { turn, sources, calls, actions: spread(actions, MAX_ACTIONS) };
  });
}

/** Groups steps by their nearest ancestor, or self, that is an owner. */
function ownersIn({ steps }: RunTree, isOwner: (step: Step) => boolean): Map<Step | undefined, Step[]> {
  const ownerOf: (Step | undefined)[] = [];
  const groups = new Map<Step | undefined, Step[]>();
  for (const step of steps) {
    const owner = (ownerOf[step.index] = isOwner(step) ? step : step.parent && ownerOf[step.parent.index]);
    if (!groups.get(owner)?.push(step)) groups.set(owner, [step]);
  }
  return groups;
}
