// Every read, end to end, on one collector. The order matters: the later parts add runs, restart it and turn keys on.
import { beforeAll, describe } from 'vitest';
import { useCollector } from '../support/collector.js';
import { askCases } from './cases/ask.js';
import { largeRunCases } from './cases/large-run.js';
import { listCases } from './cases/lists.js';
import { mcpCases } from './cases/mcp.js';
import { runCases } from './cases/one-run.js';
import { tailCases } from './cases/tail.js';
import { tenantCases } from './cases/tenants.js';
import { REQUESTS } from './runs.js';

const collector = useCollector([
  '--sql-password',
  'hunter2',
  '--prices-url',
  'http://me:hunter2@127.0.0.1:9/p?t=hunter2',
]);
beforeAll(() => collector.send(...REQUESTS));

describe('lists', () => listCases(collector));
describe('one run', () => runCases(collector));
describe('ask', () => askCases(collector));
describe('mcp', () => mcpCases(collector));
describe('tail', () => tailCases(collector));
describe('a run of 100,000 spans', () => largeRunCases(collector));
describe('tenants', () => tenantCases(collector));
