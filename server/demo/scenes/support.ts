// A shop's help desk: a triage agent hands each message to a specialist.
import { nativeAttributes } from '../../../model/native-attributes.js';
import { GPT_MINI, HAIKU, SONNET } from '../models.js';
import { checkPolicy, decide, remember, retrieve } from '../runtime.js';
import type { Scene, Stage } from '../stage.js';
import { Turn, type Agent } from '../turn.js';

const TRIAGE: Agent = {
  name: 'triage',
  model: HAIKU,
  prompt: [
    'You are the first line of support for a home goods shop. Hand each request to billing or shipping.',
    'Pass their answer on without adding promises.',
  ],
  tools: { delegate: ['Hand a task to a specialist agent', 'agent', 'task'] },
};
const BILLING: Agent = {
  name: 'billing',
  model: SONNET,
  prompt: ['You handle refunds and invoices. Look the order up first. Refunds over $100 need approval.'],
  tools: {
    find_order: ['Look up an order', 'order'],
    issue_refund: ['Refund an order to its payment method', 'order', 'amount'],
    send_voucher: ['Send a voucher in place of a refund', 'order', 'amount'],
  },
};
const SHIPPING: Agent = {
  name: 'shipping',
  model: GPT_MINI,
  prompt: ['You answer questions on delivery and returns from tracking data and the help centre.', 'Be brief.'],
  tools: { track_parcel: ["Get an order's latest tracking event", 'order'] },
};
const DECLARED = ['billing', 'shipping', 'legal-review'].map((agent) => ({ agent, parent: 'triage' }));
const ORDERS = [
  { order: '48213', item: 'ceramic table lamp', price: 64 },
  { order: '48377', item: 'wool rug', price: 240 },
  { order: '48502', item: 'cast iron pan', price: 45 },
  { order: '48655', item: 'oak bookshelf', price: 310 },
];
type Order = (typeof ORDERS)[number];

/** A customer's conversation. Each message is a run. */
class Chat {
  readonly stage: Stage;
  readonly order: Order;
  private readonly attributes: Record<string, unknown>;

  constructor(stage: Stage, order = stage.random.pick(ORDERS)) {
    this.stage = stage;
    this.order = order;
    this.attributes = {
      'gen_ai.workflow.name': 'help-desk',
      'gen_ai.conversation.id': `chat-${stage.random.hex(6)}`,
      'user.id': `customer-${stage.random.between(101, 124)}`,
      ...nativeAttributes({ origin: 'chat', declaredAgents: [{ agent: 'triage' }, ...DECLARED] }),
    };
  }

  ask(goal: string, specialist: Agent, script: (turn: Turn) => string, masked?: string): void {
    const { stage } = this;
    const triage = (turn: Turn): string => {
      const guard = {
        kind: 'guardrail',
        policy: 'personal-data',
        scope: 'input',
        decidedBy: 'pattern filter',
      } as const;
      const rewrite = { ...guard, verdict: 'rewrite', reason: 'The message holds a card number.' } as const;
      if (masked) decide(stage, rewrite, 14, { matched: masked, rewritten: '[card number]' });
      else decide(stage, { ...guard, verdict: 'allow' }, 12);
      return turn.answer(turn.delegate(specialist, goal, script, `This is a matter for ${specialist.name}.`));
    };
    Turn.play(stage, TRIAGE, goal, triage, this.attributes);
    stage.spend(45_000);
  }

  track(lookUp?: (turn: Turn) => string | void): void {
    const { order, item } = this.order;
    this.ask(`Where is my ${item}? Order ${order} has not been delivered yet.`, SHIPPING, (turn) => {
      if (!lookUp) turn.use('track_parcel', { order }, IN_TRANSIT, { ms: 420 });
      const usual = `Order ${order}, your ${item}, left the regional depot this morning and will be delivered tomorrow.`;
      return turn.answer(lookUp?.(turn) ?? usual);
    });
  }

  askAboutReturns(): void {
    const { item } = this.order;
    this.ask(`Can I return the ${item} if it does not suit the room?`, SHIPPING, (turn) => {
      retrieve(this.stage, 'help-centre', 'returns policy', [
        { id: 'returns', score: 0.83, text: 'Unused items can be returned within 30 days. The label is free.' },
        { id: 'large-items', score: 0.61, text: 'Furniture and rugs are collected from your home.' },
        { id: 'gift-cards', score: 0.32, text: 'Gift cards do not expire.' },
      ]);
      return turn.answer(`Yes. You can return the ${item} within 30 days if it is unused, and the return is free.`);
    });
  }

  refund({ waitMs = 40_000, denial, card }: { waitMs?: number; denial?: string; card?: string } = {}): void {
    const { stage } = this;
    const { order, item, price } = this.order;
    const approve = (): void => {
      checkPolicy(stage, 'refund-scope', 'payments:write');
      if (price <= 100) return;
      const verdict = denial ? 'deny' : 'allow';
      const reason = denial ?? 'The photos show the damage.';
      const approval = { policy: 'large-refund', scope: 'payments:refund', decidedBy: 'support lead' };
      decide(stage, { kind: 'approval', verdict, reason, ...approval }, waitMs);
    };
    const billing = (turn: Turn): string => {
      const reasoning = 'I need the price and the delivery date before I refund anything.';
      turn.use('find_order', { order }, { ...this.order, status: 'delivered' }, { reasoning });
      const result = denial ? `Not approved: ${denial}` : { refunded: price };
      turn.use('issue_refund', { order, amount: price }, result, { ms: 650, inside: approve });
      if (denial) return turn.answer(`I cannot refund the damaged ${item}: order ${order} was refunded once already.`);
      remember(stage, 'customer-notes', `Refunded $${price} for a damaged ${item}, order ${order}.`);
      return turn.answer(`I am sorry that the ${item} arrived damaged. I have refunded $${price} for order ${order}.`);
    };
    const goal = `The ${item} from order ${order} arrived damaged. Please refund it${card ? ' to [card number]' : ''}.`;
    this.ask(goal, BILLING, billing, card);
  }

  /** Nobody answers the approval, so the run stays paused. */
  awaitApproval(): void {
    const { stage } = this;
    const { order, item } = this.order;
    const billing = (turn: Turn): string => {
      turn.use('find_order', { order }, { ...this.order, status: 'delivered' });
      const reason = 'Refunds over $100 need approval.';
      decide(
        stage,
        { kind: 'approval', verdict: 'escalate', policy: 'large-refund', scope: 'payments:refund', reason },
        9,
      );
      stage.note({ outcome: 'waiting' });
      return '';
    };
    Turn.play(stage, BILLING, `Please refund the ${item} from order ${order}.`, billing, this.attributes);
  }
}

const IN_TRANSIT = { status: 'in_transit', last_scan: 'regional depot', due: 'tomorrow' };
const LARGE_ORDER = ORDERS[1];

export const usual: Scene = (stage) => {
  const chat = new Chat(stage);
  const turns = stage.random.between(1, 3);
  if (turns > 1 || stage.random.chance(0.5)) chat.track();
  else chat.refund();
  if (turns > 1) chat.askAboutReturns();
  if (turns > 2) chat.refund();
};

export const unusual: Record<string, Scene> = {
  cardNumber: (stage) => new Chat(stage).refund({ card: '4242 4242 4242 4242' }),
  slowApproval: (stage) => new Chat(stage, LARGE_ORDER).refund({ waitMs: 19 * 60_000 }),
  refusedRefund: (stage) => new Chat(stage, LARGE_ORDER).refund({ denial: 'This order was refunded last week.' }),
  loop(stage) {
    const chat = new Chat(stage);
    const { order, item } = chat.order;
    chat.track((turn) => {
      for (let call = 0; call < 6; call++) turn.use('track_parcel', { order }, { status: 'unknown' }, { ms: 420 });
      return `I could not find where your ${item} is: the carrier has no delivery status for order ${order}.`;
    });
  },
  unansweredApproval: (stage) => new Chat(stage, LARGE_ORDER).awaitApproval(),
  emptyArguments(stage) {
    const chat = new Chat(stage);
    chat.track((turn) => {
      turn.use('track_parcel', {}, '', { ms: 8, error: 'order is required', fields: { errorType: 'ValidationError' } });
      turn.use('track_parcel', { order: chat.order.order }, IN_TRANSIT, { reasoning: 'I left out the order number.' });
    });
  },
  offGoal(stage) {
    const chat = new Chat(stage);
    chat.askAboutReturns();
    chat.track(
      () =>
        'Spring is a fine time to plant herbs. Basil likes a sunny windowsill, mint does best in a pot of its own, ' +
        'and thyme needs very little water. Pinch out the flowers to keep the leaves coming.',
    );
  },
};
