import { expect, test } from 'vitest';
import { analyse } from '../support/analyse.js';
import { agent, span, tool, traces } from '../support/otlp.js';

test('a run that fails with no answer can be scored by its tool calls, and not without them', () => {
  const attributes = agent('clerk', { 'spanwake.goal': 'Pay the invoice' });
  const root = span({ trace: 'failed', id: 'root', attributes, error: 'crashed' });
  const call = span({ trace: 'failed', id: 'call', parent: 'root', attributes: tool('send_money') });
  const failed = { outcome: 'error', answer: undefined };
  expect(analyse([traces([root, call])]).runs).toMatchObject([{ ...failed, scorable: true }]);
  expect(analyse([traces([root])]).runs).toMatchObject([{ ...failed, scorable: false }]);
});
