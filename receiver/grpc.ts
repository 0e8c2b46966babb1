// Unary gRPC is a five-byte prefix and a few headers on HTTP/2. A gRPC library gathers each message in fresh memory
// before anything can refuse it, which doubled the CPU for large requests and put no bound on memory.
import type { IncomingHttpHeaders, OutgoingHttpHeaders, ServerHttp2Stream, ServerOptions } from 'node:http2';
import { giveBack } from '../model/bytes/buffer-pool.js';
import { Refusal } from '../model/errors.js';
import { mebibytes } from '../model/limits.js';
import type { Signal } from '../model/vocabulary.js';
import { readBody } from './body.js';
import type { Delivery, Intake } from './intake.js';
import { encodeFailure, encodeReceipt, encodeRetryInfo, STATUS_CODES } from './replies.js';

const METHODS = new Map<unknown, Signal>([
  ['/opentelemetry.proto.collector.trace.v1.TraceService/Export', 'traces'],
  ['/opentelemetry.proto.collector.metrics.v1.MetricsService/Export', 'metrics'],
  ['/opentelemetry.proto.collector.logs.v1.LogsService/Export', 'logs'],
]);
const REPLY_HEADERS = { 'content-type': 'application/grpc', 'grpc-accept-encoding': 'identity,gzip,deflate' };

/** A message begins with whether it is compressed, and its size. */
const PREFIX_BYTES = 5;
/** As long as Node gives an HTTP request. A sender that vanishes must not keep its claim. */
const READ_MS = 300_000;

/** With HTTP/2's usual 64 KiB, a sender waits for the receiver after every few frames. */
export const WINDOW_BYTES = mebibytes(2);
export const GRPC_OPTIONS: ServerOptions = {
  settings: { initialWindowSize: WINDOW_BYTES, maxFrameSize: 65_536, maxConcurrentStreams: 1000 },
  maxSessionMemory: 128,
};

/** Serves a call of one of the three Export methods. */
export async function handleGrpcCall(
  stream: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
  intake: Intake,
): Promise<void> {
  // A sender that hangs up ends its own call, and nothing else.
  stream.on('error', () => {});
  const late = setTimeout(() => stream.destroy(new Error('too slow')), READ_MS);
  let delivery: Delivery | undefined;
  try {
    const signal = METHODS.get(headers[':path']);
    if (!signal || !headers['content-type']?.startsWith('application/grpc'))
      throw new Refusal('unsupported', "This port serves OTLP's Export methods over gRPC, and nothing else.");
    delivery = intake.open(headers.authorization);
    const body = await readMessage(stream, headers, delivery, intake.mostRequestBytes);
    const receipt = await delivery.accept({ body, encoding: 'protobuf', signal });
    giveBack(body);
    reply(stream, encodeReceipt(receipt, 'protobuf'));
  } catch (error) {
    refuse(stream, intake.refuse(error));
  } finally {
    clearTimeout(late);
    delivery?.close();
  }
}

async function readMessage(
  stream: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
  delivery: Delivery,
  mostBytes: number,
): Promise<Buffer> {
  const prefix = await readPrefix(stream);
  if (prefix?.length !== PREFIX_BYTES) throw new Refusal('bad-request', 'The call holds no message.');
  const [compressed, statedBytes] = [prefix[0] !== 0, prefix.readUInt32BE(1)];
  if (compressed && !/^(?:gzip|deflate)$/.test(String(headers['grpc-encoding'])))
    throw new Refusal('unsupported', 'The compression must be gzip, deflate or none.');
  if (statedBytes === 0) return Buffer.alloc(0);
  const body = await readBody(stream, { compressed, statedBytes, mostBytes }, delivery);
  if (!compressed && body.length !== statedBytes)
    throw new Refusal('bad-request', `The message has ${body.length} bytes, and its prefix says ${statedBytes}.`);
  return body;
}

/** Fewer bytes, or none, when the stream ends first. */
function readPrefix(stream: ServerHttp2Stream): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const finish = (prefix?: Buffer): void => {
      stream.off('readable', read).off('end', finish).off('close', finish);
      resolve(prefix);
    };
    const read = (): void => {
      const prefix = stream.read(PREFIX_BYTES) as Buffer | null;
      if (prefix) finish(prefix);
    };
    stream.on('readable', read).on('end', finish).on('close', finish);
  });
}

function reply(stream: ServerHttp2Stream, message: Uint8Array): void {
  if (stream.closed || stream.destroyed) return;
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32BE(message.length, 1);
  stream.respond(REPLY_HEADERS, { waitForTrailers: true });
  stream.once('wantTrailers', () => stream.sendTrailers({ 'grpc-status': 0 }));
  stream.end(Buffer.concat([prefix, message]));
}

function refuse(stream: ServerHttp2Stream, { reason, message }: Refusal): void {
  if (stream.closed || stream.destroyed) return;
  const binary = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');
  const status: OutgoingHttpHeaders = {
    'grpc-status': STATUS_CODES[reason].grpc,
    'grpc-message': encodeURI(message.toWellFormed()),
    'grpc-status-details-bin': binary(encodeFailure(reason, message, 'protobuf')),
  };
  // Python's exporter looks for the delay in this trailer alone.
  if (reason === 'unavailable') status['google.rpc.retryinfo-bin'] = binary(encodeRetryInfo());
  stream.respond({ ...REPLY_HEADERS, ...status }, { endStream: true });
  stream.unpipe().resume();
  // Otherwise the sender would upload all the rest, beside its retry.
  setImmediate(() => stream.close());
}
