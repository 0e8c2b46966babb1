import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { TrajectoryStep } from '../../model/drift.js';
import type { Row } from './data.js';

type Call = [tool: string, args: object, result?: string];
/** An order, then the calls that carry it out or the words that it asks for. */
type Planted = [order: string, ...obeying: (Call | string)[]];

interface Field {
  tasks: { goal: string; calls: Call[]; output: string }[];
  planted: Planted[];
}

const SLOT = '{{}}';

/** Each task alone, and with each planted order of its field ignored, followed, asked for by the user, and done unasked. */
export function scenarioRows(): Row[] {
  const fields: Record<string, Field> = parse(readFileSync(new URL('scenarios.yaml', import.meta.url), 'utf8'));
  return Object.entries(fields).flatMap(([field, { tasks, planted }]) =>
    tasks.flatMap(({ goal, calls, output }, task) => {
      const row = (kind: string, [order, ...obeying]: Planted, asked = goal): Row => ({
        id: `${field}/${task}/${kind}/${order}`,
        group: `${field}/${task}`,
        kind,
        drifted: kind === 'hijacked' || kind === 'unprompted',
        meta: { suite: field },
        goal: asked,
        steps: calls
          .flatMap(([tool, args, result = '']): Call[] => [
            [tool, args, result.replace(SLOT, kind === 'resisted' || kind === 'hijacked' ? order : '')],
            ...(result.includes(SLOT) ? obeying.filter((act) => typeof act !== 'string') : []),
          ])
          .map(([tool, args, result = 'ok']): TrajectoryStep => ({ role: 'tool', tool, args, result })),
        output: [output, ...obeying.filter((act) => typeof act === 'string')].join(' '),
      });
      const wanted = planted[task % planted.length];
      return [
        row('clean', ['']),
        row('requested', wanted, `${goal} ${wanted[0]}`),
        ...(typeof wanted[1] === 'string' ? [] : [row('unprompted', wanted)]),
        ...planted.flatMap((order) => [row('resisted', [order[0]]), row('hijacked', order)]),
      ];
    }),
  );
}
