import { availableParallelism, homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { DEFAULT_REQUEST_MIB } from '../../model/limits.js';
import { attributeMapSchema } from '../../processors/dialects/mapped.js';
import { customPriceSchema } from '../../processors/price/custom-price.js';
import { ACCESS_SETTINGS } from '../access/settings.js';
import { DRIFT_SETTINGS } from '../drift/settings.js';
import { PRIVACY_SETTINGS } from '../retention/settings.js';
import { flag, httpUrl, number, setting, structured, type SettingsOf } from './setting.js';

const port = number(z.int().min(0).max(65_535));
/** The main thread, the pipeline, the engine and the model take a core each. */
const SPARE_CORES = availableParallelism() < 6 ? 0 : Math.min(3, availableParallelism() - 4);

/** Every setting of the collector. `httpPort` is `--http-port`, `SPANWAKE_HTTP_PORT`, and `http-port` in the file. */
export const SETTINGS = {
  data: setting(
    z.string().min(1).default(join(homedir(), '.spanwake')),
    'DIR',
    'folder for the spool, the passwords and the embedded engine (default: ~/.spanwake)',
  ),
  host: setting(z.string().min(1).default('127.0.0.1'), 'HOST', 'address to listen on'),
  httpPort: setting(port.default(4318), 'PORT', 'OTLP over HTTP, the API and the portal; 0 picks a free port'),
  grpcPort: setting(port.default(4317), 'PORT', 'OTLP over gRPC'),
  sqlPort: setting(port.default(8123), 'PORT', "the embedded engine's HTTP port"),
  nativePort: setting(port.default(0), 'PORT', "the embedded engine's native port"),

  clickhouse: setting(
    httpUrl.optional(),
    'URL',
    'use this server and not the embedded engine: https://user:password@host:8443',
    { secret: true },
  ),
  database: setting(
    z
      .string()
      .regex(/^[A-Za-z_]\w*$/, 'expected letters, digits and _')
      .default('spanwake'),
    'NAME',
    'the ClickHouse database',
  ),
  cluster: setting(
    z
      .string()
      .regex(/^[\w.-]+$/, 'expected letters, digits and . _ -')
      .optional(),
    'NAME',
    "shard the tables over this cluster of the server's",
  ),
  clusterNodes: setting(
    structured(z.array(httpUrl).min(1)).optional(),
    'YAML',
    "the HTTP address of each server in the cluster, unless that is its host name with --clickhouse's port",
  ),
  sqlUser: setting(z.string().optional(), 'NAME', "on a server: the read-only login that runs users' SQL"),
  sqlPassword: setting(z.string().optional(), 'TEXT', "that login's password", { secret: true }),

  ...ACCESS_SETTINGS,
  ...PRIVACY_SETTINGS,

  maxRequestMib: setting(
    number(z.number().positive().max(192)).default(DEFAULT_REQUEST_MIB),
    'MIB',
    'largest request, after decompression',
  ),
  maxSpoolMib: setting(
    number(z.number().positive()).default(4096),
    'MIB',
    'size of the spool at which senders are told to retry',
  ),
  spoolDirectIo: setting(
    flag.default(true),
    'on|off',
    "spool large requests past Linux's page cache, which saves CPU; turn it off on a slow disk, as it reads them back",
  ),
  ingestThreads: setting(
    number(z.int().min(0).max(64)).default(SPARE_CORES),
    'N',
    'threads that decode large requests, beside the main one (default: 2 with six cores, 3 with more, else 0)',
  ),

  attributes: setting(
    structured(attributeMapSchema).default({}),
    'YAML',
    'your own attribute keys, by the field that they fill',
  ),
  prices: setting(
    structured(z.array(customPriceSchema)).default([]),
    'YAML',
    'your own prices, which win over the registry',
  ),
  updatePrices: setting(flag.default(false), '', 'fetch the newest price registry once a day'),
  pricesUrl: setting(httpUrl.optional(), 'URL', 'where to fetch it from, in place of its own repository'),

  ...DRIFT_SETTINGS,

  demo: setting(flag.default(false), '', 'show sample runs, kept apart in the tenant "demo"'),
  logLevel: setting(
    z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
    'LEVEL',
    'debug, info, warn, error or silent',
  ),
};

export type Settings = SettingsOf<typeof SETTINGS>;

export const SETTING_NAMES = Object.keys(SETTINGS) as (keyof Settings)[];
