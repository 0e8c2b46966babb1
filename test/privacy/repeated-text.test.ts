import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskCredentials } from '../../processors/redaction/credentials.js';
import { processRecords } from '../support/analyse.js';
import { span, traces } from '../support/otlp.js';
import { SECRET, SECRET_FORMS } from './secrets.js';

const words = (size: number) => 'Plain words that hold nothing. '.repeat(200).slice(0, size);

test('a value that goes on from an earlier one is masked as it would be alone, wherever the earlier one ended', () => {
  let continued = 0;
  const cuts = fc.array(fc.oneof(fc.integer({ min: -40, max: 120 }), fc.integer({ min: -900, max: 900 })), {
    maxLength: 4,
  });
  const property = fc.property(fc.constantFrom(...SECRET_FORMS), fc.nat(3000), cuts, (form, before, offsets) => {
    const whole = `${words(before)} ${form} ${words(2000)}`;
    const ends = offsets.map((offset) => Math.max(0, before + offset)).sort((a, b) => a - b);
    const values = [...ends.map((end) => `${whole.slice(0, end)}"}]`), whole, whole];
    const spans = values.map((value, at) => span({ trace: 'talk', id: `call ${at}`, attributes: { history: value } }));
    const stored = processRecords([traces(spans)]).map(({ attributes: [history] }) => history);
    continued += stored.filter(({ passage }) => passage?.opening).length;
    expect(stored.map((history) => history.text())).toEqual(values.map((value) => maskCredentials(value)));
    expect(stored.at(-1)?.text()).not.toContain(SECRET);
  });
  fc.assert(property, { seed: 3, numRuns: 1500 });
  expect(continued).toBeGreaterThan(100);
});
