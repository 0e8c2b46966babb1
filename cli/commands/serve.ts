import type { Command } from 'commander';
import type { Collector } from '../../server/collector.js';
import { loadConfiguration } from '../../server/config/load.js';
import { DEFAULT_URL } from '../client.js';
import { withSettings } from '../settings-options.js';

const MOST_UNWRITTEN_LOG_BYTES = 1_000_000;

export function register(program: Command): void {
  withSettings(
    program.command('serve').description('run the collector, with its own ClickHouse unless one is given'),
  ).action(serve);
}

async function serve(flags: Record<string, unknown>): Promise<void> {
  const configuration = loadConfiguration(flags);
  const [{ Collector }, { default: pino }] = await Promise.all([import('../../server/collector.js'), import('pino')]);
  const log = pino(
    { level: configuration.settings.logLevel, base: undefined },
    // A log on a full disk must not end the collector.
    pino.destination({ dest: 2, sync: true, maxLength: MOST_UNWRITTEN_LOG_BYTES }).on('error', () => {}),
  );
  const signalled = new Promise<string>((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  const collector = await Collector.start(configuration, log);
  const samples = configuration.settings.demo ? await startDemo(collector) : '';
  console.log(samples + (await welcome(collector)));

  log.info({ signal: await signalled }, 'stopping');
  await collector.stop().catch((err: unknown) => {
    log.error({ err }, 'did not stop cleanly');
    process.exitCode = 1;
  });
  // A query to a ClickHouse that hangs would keep the process for minutes.
  process.exit();
}

async function startDemo({ ingest }: Collector): Promise<string> {
  const { sendSamples } = await import('../../server/demo/send.js');
  return `Demo: sent ${await sendSamples(ingest)} sample runs, made up to fill the last three days.
Their services are named sample-…, and they show only while --demo is on.

`;
}

async function welcome(collector: Collector): Promise<string> {
  const { READER_PASSWORD_FILE } = await import('../../storage/schema/script.js');
  const { version, addresses, database } = collector.status();
  const { engine, reader } = collector.storage;
  const login = engine
    ? `, user ${reader?.connection.username}, password in ${collector.folder.file(READER_PASSWORD_FILE)}`
    : '';
  const url = addresses.http === DEFAULT_URL ? '' : ` --url ${addresses.http}`;
  return `Spanwake ${version} is ready.

Point your runtime at it
  OTLP/HTTP   ${addresses.http}   (set OTEL_EXPORTER_OTLP_ENDPOINT to this)
  OTLP/gRPC   ${addresses.grpc}

Look
  Portal      ${addresses.http}
  Terminal    spanwake status${url}
  SQL         ${addresses.sql}   (database ${database}${login})
`;
}
