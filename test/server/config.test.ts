import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadConfiguration } from '../../server/config/load.js';
import { temporaryFolder } from '../support/collector.js';

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

function fileWith(content: string) {
  const path = join(folder, 'spanwake.yaml');
  writeFileSync(path, content);
  return path;
}

test('a flag wins over a variable, and a variable over the file', () => {
  const config = fileWith('http-port: 1\ngrpc_port: 2\nsqlPort: 3\n');
  const { settings, sources } = loadConfiguration(
    { config, httpPort: '10' },
    { SPANWAKE_HTTP_PORT: '20', SPANWAKE_GRPC_PORT: '30', SPANWAKE_HOST: '' },
  );
  expect(settings).toMatchObject({ httpPort: 10, grpcPort: 30, sqlPort: 3, host: '127.0.0.1' });
  expect(sources).toMatchObject({ httpPort: 'flag', grpcPort: 'variable', sqlPort: 'file', host: 'default' });
});

test('a file saved on Windows, or with comments alone, is read', () => {
  const config = fileWith('\ufeffhttp-port: 1\r\ndatabase: agents\r\n');
  expect(loadConfiguration({ config }, {}).settings).toMatchObject({ httpPort: 1, database: 'agents' });
  expect(loadConfiguration({ config: fileWith('# nothing yet\n') }, {}).settings.httpPort).toBe(4318);
});

test.for([
  ['http-prot: 1', /unknown key, "http-prot"/],
  ['http-port: 70000', /"http-port" in .* is not valid/],
  ['prices: [{ model: m, input: dear }]', /"prices" in .* at 0\.input/],
  ['demo: true\nsql-password: [hunter2', /line 2(?!.*hunter2)/s],
] as const)('%s gets an error that names the place', ([content, message]) => {
  expect(() => loadConfiguration({ config: fileWith(content) }, {})).toThrow(message);
});
