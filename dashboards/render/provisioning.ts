import { posix } from 'node:path';
import { stringify } from 'yaml';
import { alertRules, FOLDER } from './alerts.js';
import { dashboardFiles } from './dashboards.js';
import { DATA_SOURCE } from './query.js';

export interface DataSourceLogin {
  /** ClickHouse's HTTP address, as Grafana reaches it. */
  url: string;
  database: string;
  username: string;
  password: string;
}

/** The one file that holds a password. */
export const DATA_SOURCE_FILE = 'datasources/spanwake.yaml';
const DASHBOARD_FOLDER = 'dashboards/spanwake';

/** Each file of a provisioning folder, by its path there. `folder` is where Grafana will find that. */
export function provisioningFiles(login: DataSourceLogin, folder: string): Record<string, string> {
  const provider = {
    name: FOLDER,
    folder: FOLDER,
    type: 'file',
    options: { path: literal(posix.join(folder, DASHBOARD_FOLDER)) },
  };
  const dashboards = Object.entries(dashboardFiles()).map(([name, json]) => [`${DASHBOARD_FOLDER}/${name}`, json]);
  return {
    [DATA_SOURCE_FILE]: yaml({ apiVersion: 1, datasources: [dataSource(login)] }),
    'dashboards/spanwake.yaml': yaml({ apiVersion: 1, providers: [provider] }),
    'alerting/spanwake.yaml': yaml(alertRules()),
    ...Object.fromEntries(dashboards),
  };
}

function dataSource({ url, database, username, password }: DataSourceLogin): object {
  const { hostname, port, protocol } = new URL(url);
  const secure = protocol === 'https:';
  return {
    name: 'Spanwake',
    ...DATA_SOURCE,
    access: 'proxy',
    jsonData: {
      host: hostname,
      port: Number(port) || (secure ? 443 : 80),
      protocol: 'http',
      secure,
      username: literal(username),
      defaultDatabase: database,
      traces: {
        defaultDatabase: database,
        defaultTable: 'otel_traces',
        otelEnabled: true,
        otelVersion: 'latest',
        durationUnit: 'nanoseconds',
      },
    },
    secureJsonData: { password: literal(password) },
  };
}

/** Grafana reads `$NAME` in these files as an environment variable. */
function literal(text: string): string {
  return text.replaceAll('$', () => '$$');
}

/** By way of JSON, which drops the SDK's marker methods. Grafana's parser knows YAML 1.1's words for true and false. */
function yaml(content: object): string {
  return stringify(JSON.parse(JSON.stringify(content)), { version: '1.1', lineWidth: 0 });
}
