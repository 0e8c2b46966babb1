// Runs once the stack is up, and tells the user how to reach it.
import { join } from 'node:path';
import { READER_LOGIN } from '../storage/schema/script.js';
import { stackSecrets } from './secrets.js';

const [stack, ...ports] = process.argv.slice(2);
const [http, grpc, sql, grafana] = ports.map((port) => `http://127.0.0.1:${port}`);
const secrets = stackSecrets(join(stack, 'spanwake'));

console.log(`Spanwake is ready.

Point your runtime at it (for gRPC, ${grpc})
  export OTEL_EXPORTER_OTLP_ENDPOINT=${http}
  export OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20${secrets.key}

Look
  Portal      ${http}   (key ${secrets.key})
  Grafana     ${grafana}   (user admin, password ${secrets['grafana-admin']})
  SQL         ${sql}   (user ${READER_LOGIN}, password ${secrets['clickhouse-reader']})
  Terminal    export SPANWAKE_URL=${http} SPANWAKE_KEY=${secrets.key}`);
