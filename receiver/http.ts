import type { IncomingMessage, ServerResponse } from 'node:http';
import { giveBack } from '../model/bytes/buffer-pool.js';
import { Refusal } from '../model/errors.js';
import type { Signal } from '../model/vocabulary.js';
import { readBody } from './body.js';
import type { Encoding } from './decode.js';
import type { Delivery, Intake } from './intake.js';
import { encodeFailure, encodeReceipt, RETRY_AFTER_SECONDS, STATUS_CODES } from './replies.js';

const CONTENT_TYPES: Record<Encoding, string> = { protobuf: 'application/x-protobuf', json: 'application/json' };
const ENCODINGS = new Map<string, Encoding>([
  ['application/x-protobuf', 'protobuf'],
  ['application/protobuf', 'protobuf'],
  ['application/json', 'json'],
]);
const OTLP_PATH = /\/v1\/(traces|metrics|logs)(\/?)$/;

/** SwarmKit uses its endpoint as given, so a POST to `/` is OTLP too. */
export function isOtlpRequest(request: IncomingMessage): boolean {
  const path = pathOf(request);
  return path === '/' ? request.method === 'POST' : OTLP_PATH.test(path) && !path.startsWith('/api/');
}

export async function handleOtlpRequest(
  request: IncomingMessage,
  response: ServerResponse,
  intake: Intake,
): Promise<void> {
  const encoding = ENCODINGS.get((request.headers['content-type'] ?? '').split(';')[0].trim().toLowerCase());
  let delivery: Delivery | undefined;
  try {
    if (request.method !== 'POST') throw new Refusal('wrong-method', 'OTLP requests use POST.');
    delivery = intake.open(request.headers.authorization, request.headers);
    if (!encoding) {
      throw new Refusal('unsupported', 'Content-Type must be application/x-protobuf or application/json.');
    }
    const statedBytes = Number(request.headers['content-length']);
    const form = { compressed: isCompressed(request), statedBytes, mostBytes: intake.mostRequestBytes };
    const body = await readBody(request, form, delivery);
    const receipt = await delivery.accept({ body, encoding, signal: signalOf(pathOf(request)) });
    giveBack(body);
    reply(response, 200, encoding, encodeReceipt(receipt, encoding));
  } catch (error) {
    refuseOtlpRequest(request, response, intake.refuse(error), encoding);
  } finally {
    delivery?.close();
  }
}

function refuseOtlpRequest(
  request: IncomingMessage,
  response: ServerResponse,
  refusal: Refusal,
  encoding: Encoding = 'json',
): void {
  const { reason, message } = refusal;
  if (reason === 'unavailable') response.setHeader('Retry-After', RETRY_AFTER_SECONDS);
  if (reason === 'wrong-method') response.setHeader('Allow', 'POST');
  if (reason === 'unauthenticated') response.setHeader('WWW-Authenticate', 'Bearer');
  // Many senders read the reply only after they have sent everything, so the rest is discarded and not cut off.
  request.unpipe().resume();
  reply(response, STATUS_CODES[reason].http, encoding, encodeFailure(reason, message, encoding));
}

function reply(response: ServerResponse, status: number, encoding: Encoding, body: Uint8Array): void {
  response.writeHead(status, { 'Content-Type': CONTENT_TYPES[encoding], 'Content-Length': body.length }).end(body);
}

function pathOf(request: IncomingMessage): string {
  return (request.url ?? '/').split('?', 1)[0];
}

/** With a trailing slash SwarmKit posts its metrics to the traces URL, so only an exact path is believed. */
function signalOf(path: string): Signal | undefined {
  const [, signal, slash] = OTLP_PATH.exec(path) ?? [];
  return slash ? undefined : (signal as Signal | undefined);
}

function isCompressed(request: IncomingMessage): boolean {
  const compression = request.headers['content-encoding']?.trim().toLowerCase() || 'identity';
  if (compression !== 'gzip' && compression !== 'identity') {
    throw new Refusal('unsupported', 'Content-Encoding must be gzip, or absent.');
  }
  return compression === 'gzip';
}
