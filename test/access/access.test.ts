// One collector, from its first start with no keys to TLS on every address. The order matters.
import { describe } from 'vitest';
import { useCollector } from '../support/collector.js';
import { gatewayCases } from './cases/gateway.js';
import { keyCases } from './cases/keys.js';
import { networkCases } from './cases/network.js';
import { openCases } from './cases/open.js';
import { tenantCases } from './cases/tenants.js';

const collector = useCollector(['--ingest-threads', '1']);

describe('with no keys', () => openCases(collector));
describe('keys', () => keyCases(collector));
describe('tenants', () => tenantCases(collector));
describe('a trusted gateway', () => gatewayCases(collector));
describe('beyond loopback', () => networkCases(collector));
