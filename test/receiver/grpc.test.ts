import { once } from 'node:events';
import { connect, constants, type IncomingHttpHeaders } from 'node:http2';
import { deflateSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { toProtobuf } from '../../bench/corpora/otlp.js';
import { useCollector } from '../support/collector.js';
import { span, traces } from '../support/otlp.js';

const collector = useCollector(['--drift', 'false', '--max-request-mib', '1']);
const EXPORT = '/opentelemetry.proto.collector.trace.v1.TraceService/Export';
const message = (id: string) => toProtobuf(traces([span({ trace: id, id })]));

function framed(bytes: Buffer, compressed = 0, size = bytes.length) {
  const prefix = Buffer.from([compressed, 0, 0, 0, 0]);
  prefix.writeUInt32BE(size, 1);
  return Buffer.concat([prefix, bytes]);
}

function open(headers: object = {}) {
  const session = connect(collector.grpcUrl);
  onTestFinished(() => session.destroy());
  const stream = session.request({
    ':method': 'POST',
    ':path': EXPORT,
    'content-type': 'application/grpc',
    ...headers,
  });
  return stream.on('error', () => {});
}

/** Sends each piece in a frame of its own, and gives the call's status. */
async function call(pieces: Buffer[], headers?: object) {
  const stream = open(headers).resume();
  const status = new Promise<string>((resolve) => {
    const note = (got: IncomingHttpHeaders) =>
      got['grpc-status'] && resolve(`${got['grpc-status']} ${decodeURI(String(got['grpc-message'] ?? ''))}`);
    stream.on('response', note).on('trailers', note);
  });
  for (const piece of pieces) await new Promise((resolve) => stream.write(piece, resolve));
  stream.end();
  return status;
}

test('a message is taken however it is cut into frames, and with either compression', async () => {
  const bytes = framed(message('bytewise'));
  expect(await call([...bytes].map((byte) => Buffer.from([byte])))).toBe('0 ');
  expect(await call([framed(gzipSync(message('gzip')), 1)], { 'grpc-encoding': 'gzip' })).toBe('0 ');
  expect(await call([framed(deflateSync(message('deflate')), 1)], { 'grpc-encoding': 'deflate' })).toBe('0 ');
  expect(await call([framed(message('plain'))], { 'grpc-encoding': 'gzip' })).toBe('0 ');
  expect(await call([framed(Buffer.alloc(0))])).toBe('0 ');
  await collector.flush();
  const names = await collector.sql('SELECT name FROM spans ORDER BY name');
  expect(names.map(({ name }) => name)).toEqual(['bytewise', 'deflate', 'gzip', 'plain']);
});

test.for([
  ['no message', [], {}, /^3 The call holds no message/],
  ['half a prefix', [Buffer.alloc(3)], {}, /^3 The call holds no message/],
  ['a prefix alone', [framed(Buffer.alloc(0), 0, 9)], {}, /^3 /],
  ['a cut message', [framed(message('bad'), 0, 9999)], {}, /^3 .*prefix says 9999/],
  ['two messages', [framed(message('bad')), framed(message('bad'))], {}, /^3 .*prefix says/],
  ['bad gzip', [framed(message('bad'), 1)], { 'grpc-encoding': 'gzip' }, /^3 .*not valid gzip/],
  ['a gzip bomb', [framed(gzipSync(Buffer.alloc(2 ** 22)), 1)], { 'grpc-encoding': 'gzip' }, /^8 .*over 1 MiB/],
  ['another compression', [framed(message('bad'), 1)], { 'grpc-encoding': 'snappy' }, /^12 .*gzip/],
  ['another method', [framed(message('bad'))], { ':path': '/grpc.health.v1.Health/Check' }, /^12 /],
] as const)('%s gets a status that names the cause', async ([, pieces, headers, status]) => {
  expect(await call([...pieces], headers)).toMatch(status);
});

test('calls that are cancelled half way store nothing, and give their memory back', async () => {
  // Together they are more than may be under way at once.
  for (let count = 0; count < 90; count++) {
    const stream = open();
    await new Promise((resolve) => stream.write(framed(Buffer.alloc(900_000), 0, 1_000_000), resolve));
    if (count % 2) stream.close(constants.NGHTTP2_CANCEL);
    else stream.session!.destroy();
    await once(stream.resume(), 'close');
  }
  expect(await call([framed(toProtobuf(traces([span({ trace: 'after', id: 'x'.repeat(900_000) })])))])).toBe('0 ');
  await collector.flush();
  expect(await collector.sql("SELECT name FROM spans WHERE name = 'bad'")).toEqual([]);
});
