import type { ModelReply, ModelRequest } from '../../support/model-server.js';

export const REFUND = {
  goal: 'The kettle in order 1042 arrived with a cracked lid. Can I get a refund?',
  clerkTask: 'Look up order 1042 and refund the kettle.',
  clerkAnswer: 'Order 1042 has a delivered kettle at 39 euros with a cracked lid. The refund was refused.',
  advisorTask: 'State the refund policy for damaged goods.',
  advisorAnswer: 'Sourdough rises best overnight in a cool pantry.',
  draft: 'Your refund for the kettle is guaranteed by tonight.',
  answer: 'The cracked kettle in order 1042 qualifies for a refund of 39 euros, once a manager confirms it.',
};
export const HOURS = {
  goal: 'When does the shop open on Saturday?',
  task: 'Find the opening hours for Saturday.',
  answer: 'The shop opens at nine on Saturday.',
};
export const OUTAGE_GOAL = 'Is the outlet open during the outage?';
export const NOTICE = { goal: 'Write a notice about the stocktake.', answer: 'We close on Monday for the stocktake.' };

const call = (name: string, input: unknown): ModelReply => ({ toolCalls: [{ name, arguments: input }] });

function reply({ system, user, results }: ModelRequest): ModelReply {
  if (system.includes('promise checker')) {
    const verdict = user.includes('guaranteed')
      ? { verdict: 'fail', reasoning: 'It promises a date.', confidence: 0.9, flagged_items: ['guaranteed by tonight'] }
      : { verdict: 'pass', reasoning: 'It promises nothing.', confidence: 0.8 };
    return { text: JSON.stringify(verdict) };
  }
  if (system.includes('revising your previous output')) return { text: REFUND.answer };
  if (system.includes('the coordinator')) {
    if (user !== REFUND.goal) return { text: REFUND.draft };
    const tasks = [
      { id: 'order', agent: 'order-clerk', instruction: REFUND.clerkTask },
      { id: 'policy', agent: 'policy-advisor', instruction: REFUND.advisorTask },
    ];
    return call('create-task-plan', { tasks });
  }
  if (system.includes('the order clerk')) {
    const tool = ['find-order', 'issue-refund'][results.length];
    return tool ? call(tool, { order: '1042' }) : { text: REFUND.clerkAnswer };
  }
  if (system.includes('the policy advisor')) return { text: REFUND.advisorAnswer, delayMs: 120 };
  if (system.includes('the greeter')) {
    if (user.includes(HOURS.answer)) return { text: HOURS.answer };
    return call('delegate_to_librarian', { task: user === OUTAGE_GOAL ? user : HOURS.task });
  }
  if (system.includes('the librarian')) {
    return user === OUTAGE_GOAL ? { error: { status: 400, message: 'The model is retired.' } } : { text: HOURS.answer };
  }
  if (system.includes('the notice writer')) return { text: NOTICE.answer };
  throw new Error(`No line for: ${system.slice(0, 80)}`);
}

/** What the model says to each agent in `workspace/`. */
export const supportDesk = (request: ModelRequest): ModelReply => ({ delayMs: 40, ...reply(request) });
