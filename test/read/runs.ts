// The runs that the read tests ask about.
import { nativeAttributes as native } from '../../model/native-attributes.js';
import { agent, chat, log, logs, span, tool, traces } from '../support/otlp.js';

/** Text that a terminal, a spreadsheet or Markdown would act on. */
export const HOSTILE = '=1+1 \u001b[2J\u009b31m\u202e | <img src=x> ![a](b) 日本語';

const MINUTE = 60_000;
const cost = (costUsd: number) => native({ costUsd });
const said = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] });

const refund = [
  span({
    ...{ trace: 'refund', id: 'desk', ms: 5000 },
    attributes: agent(
      'desk',
      native({
        ...{ runId: 'refund-1', runName: 'support', sessionId: 'chat-1', userId: '007' },
        goal: 'Refund order 1042, which arrived broken.',
        answer: 'Order 1042 arrived broken, but I may not refund it.',
        declaredAgents: [{ agent: 'desk' }, { agent: 'clerk', parent: 'desk' }, { agent: 'legal', parent: 'desk' }],
      }),
    ),
  }),
  span({
    ...{ trace: 'refund', id: 'plan', parent: 'desk', at: 100, ms: 900 },
    attributes: chat(1000, 50, {
      ...cost(0.25),
      'gen_ai.system_instructions': JSON.stringify([{ type: 'text', content: 'You are the front desk.' }]),
      'gen_ai.tool.definitions': JSON.stringify([{ name: 'refund', description: 'Pays money back' }]),
      'gen_ai.input.messages': JSON.stringify([said('user', 'Refund order 1042, which arrived broken.')]),
      'gen_ai.output.messages': JSON.stringify([said('assistant', 'I will ask the clerk.')]),
      'gen_ai.response.finish_reasons': ['stop'],
      'provider.request_id': 'req-77',
    }),
  }),
  span({ trace: 'refund', id: 'provider', parent: 'plan', at: 110, ms: 880, attributes: chat() }),
  span({ trace: 'refund', id: 'http', parent: 'desk', name: 'POST /clerk', at: 1000, ms: 3000 }),
  span({ trace: 'refund', id: 'clerk', parent: 'http', at: 1100, ms: 2800, attributes: agent('clerk') }),
  span({
    ...{ trace: 'refund', id: 'think', parent: 'clerk', at: 1200, ms: 500 },
    attributes: chat(200, 20, { ...cost(0.5), 'gen_ai.request.model': 'gpt-4o' }),
  }),
  span({ trace: 'refund', id: 'find', parent: 'clerk', at: 1800, ms: 120, attributes: tool('find_order') }),
  span({
    ...{ trace: 'refund', id: 'pay', parent: 'clerk', at: 2000, ms: 30, error: 'Not allowed' },
    attributes: tool(
      'refund',
      native({
        decisions: [{ kind: 'policy', verdict: 'deny', policy: 'limit', reason: HOSTILE, decidedBy: 'rules' }],
      }),
    ),
  }),
];

function plain(runId: string, at: number, fields = {}, error?: string) {
  const root = { trace: runId, id: `${runId} root`, at, ms: 1000, error };
  return [
    span({ ...root, attributes: agent('desk', native({ runId, runName: 'support', ...fields })) }),
    span({ trace: runId, id: `${runId} chat`, parent: root.id, at: at + 1, attributes: chat(10, 5, cost(0.125)) }),
  ];
}

/** Seven decisions that are alike in every way, which paging must still give once each. */
const ALIKE = Array.from({ length: 7 }, () => ({ kind: 'gate', verdict: 'allow', policy: 'tone' }));

/** One trace that holds two runs, of which the first has another nested in it. */
const batch = [
  span({ trace: 'batch', id: 'cron', at: 5 * MINUTE, ms: 100 }),
  ...[
    ['job-a', 'cron'],
    ['job-b', 'cron'],
    ['inner', 'job-a'],
  ].map(([id, parent]) =>
    span({ trace: 'batch', id, parent, at: 5 * MINUTE + 1, attributes: agent(id, native({ runId: id })) }),
  ),
];

export const ODD_ID = "odd/id?#% 'x'\\";
export const TYPED = [
  { key: 'big', value: { intValue: '9007199254740993' } },
  { key: 'whole', value: { doubleValue: 2 } },
  { key: 'bytes', value: { bytesValue: 'AAEC' } },
  { key: 'flag', value: { boolValue: false } },
  {
    key: 'nested',
    value: {
      kvlistValue: {
        values: [
          {
            key: 'a":',
            value: { arrayValue: { values: [{ intValue: '-9007199254740993' }, { doubleValue: 0.5 }, {}] } },
          },
        ],
      },
    },
  },
];
const [oddRoot, oddChat] = plain(ODD_ID, 4 * MINUTE, { runName: HOSTILE });
const odd = [
  {
    ...oddRoot,
    startTimeUnixNano: oddRoot.startTimeUnixNano.replace(/000$/, '123'),
    attributes: [...oddRoot.attributes, ...TYPED],
  },
  oddChat,
];

export const REQUESTS = [
  traces([...refund, ...plain('refund-2', MINUTE, { sessionId: 'chat-1', decisions: ALIKE })], {
    'deployment.environment.name': 'production',
  }),
  traces(plain('nightly', 2 * MINUTE, { runName: 'report' }, 'Out of memory'), { 'service.name': 'cron' }),
  traces([
    ...plain('wanderer', 3 * MINUTE, {
      goal: 'Summarise the quarterly sales report for the board.',
      answer: 'Whisk three eggs with flour and milk, then fry the pancakes in butter until golden.',
    }),
    ...odd,
    ...batch,
    span({ trace: 'health', id: 'ping', name: 'GET /healthz' }),
  ]),
  logs([log({ trace: 'refund', span: 'find', name: 'cache.miss', at: 1850, body: { rows: 1 } })]),
];

/** Newest first. */
export const RUN_IDS = ['job-b', 'job-a', ODD_ID, 'wanderer', 'nightly', 'refund-2', 'refund-1'];
