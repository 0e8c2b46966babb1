import type { Readable } from 'node:stream';
import { createUnzip } from 'node:zlib';
import { joined } from '../model/bytes/buffer-pool.js';
import { messageOf, Refusal } from '../model/errors.js';
import { mebibytes } from '../model/limits.js';
import type { Delivery } from './intake.js';

export interface BodyForm {
  compressed: boolean;
  /** The size as sent, where the sender states it. */
  statedBytes: number;
  /** After decompression. */
  mostBytes: number;
}

/** Reads the rest of a stream into borrowed memory, and claims each piece as it comes. */
export function readBody(stream: Readable, form: BodyForm, delivery: Delivery): Promise<Buffer> {
  const { compressed, statedBytes, mostBytes } = form;
  const tooLarge = (): Refusal =>
    new Refusal('too-large', `The request is over ${mostBytes / mebibytes(1)} MiB uncompressed. Send smaller batches.`);
  if (statedBytes > mostBytes) throw tooLarge();

  return new Promise((resolve, reject) => {
    const inflater = compressed ? stream.pipe(createUnzip({ chunkSize: 256 * 1024 })) : undefined;
    const body = inflater ?? stream;
    let chunks: Buffer[] = [];
    let size = 0;
    const fail = (error: unknown): void => {
      body.off('data', take);
      inflater?.destroy();
      chunks = [];
      reject(error);
    };
    const take = (chunk: Buffer): void => {
      try {
        size += chunk.length;
        if (size > mostBytes) throw tooLarge();
        delivery.reserve(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        fail(error);
      }
    };
    const cutOff = (): void => fail(new Refusal('bad-request', 'The connection closed before the body ended.'));
    if (stream.readableEnded || stream.destroyed) return cutOff();
    body.on('data', take).on('end', () => {
      resolve(chunks.length === 1 ? chunks[0] : joined(chunks));
      chunks = [];
    });
    stream.on('error', cutOff).on('aborted', cutOff).resume();
    inflater?.on('error', (error) =>
      fail(new Refusal('bad-request', `The body is not valid gzip: ${messageOf(error)}.`)),
    );
  });
}
