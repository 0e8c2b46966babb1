import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { Client, credentials, Metadata, status } from '@grpc/grpc-js';
import { toProtobuf } from '../../bench/corpora/otlp.js';
import type { NewKey } from '../../model/access.js';
import type { TestCollector } from '../support/collector.js';

export const bearer = (key?: string): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {});

/** As the owner of the data folder. */
export const administer = (collector: TestCollector, ...args: string[]) =>
  collector.cli(...args, '--data', collector.data);

export async function addKey(collector: TestCollector, ...args: string[]): Promise<NewKey> {
  return JSON.parse((await administer(collector, 'keys', 'add', '--json', ...args)).stdout);
}

interface Call {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  ca?: Buffer;
}

/** Unlike fetch, this can set Host and trust one certificate. */
export function call(url: string, { body, method = body === undefined ? 'GET' : 'POST', ...options }: Call = {}) {
  const headers = { 'content-type': 'application/json', ...options.headers };
  return new Promise<{ status: number; text: string; headers: object }>((resolve, reject) => {
    (url.startsWith('https') ? httpsRequest : httpRequest)(url, { ...options, method, headers }, async (response) =>
      resolve({ status: response.statusCode!, headers: response.headers, text: await text(response) }),
    )
      .on('error', reject)
      .end(body);
  });
}

/** Sends traces, and gives the name of the status that came back. */
export function overGrpc(url: string, request: object, key?: string, ca?: Buffer) {
  const client = new Client(new URL(url).host, ca ? credentials.createSsl(ca) : credentials.createInsecure(), {
    'grpc.ssl_target_name_override': 'localhost',
  });
  const metadata = new Metadata();
  if (key) metadata.set('authorization', `Bearer ${key}`);
  const same = (bytes: Buffer) => bytes;
  const method = '/opentelemetry.proto.collector.trace.v1.TraceService/Export';
  return new Promise<string>((resolve) =>
    client.makeUnaryRequest(method, same, same, toProtobuf(request), metadata, (error) => {
      client.close();
      resolve(status[error?.code ?? status.OK]);
    }),
  );
}

/** Straight to ClickHouse, with a key's own login. */
export function directSql({ sql }: NewKey, query: string) {
  const headers = { 'X-ClickHouse-User': sql!.username, 'X-ClickHouse-Key': sql!.password };
  return call(`${sql!.url}/?database=${sql!.database}`, { headers, body: query });
}
