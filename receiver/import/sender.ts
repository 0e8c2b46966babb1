import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../model/errors.js';
import { isObject, parseJson } from '../../model/json.js';
import { isLoopback } from '../../model/loopback.js';
import type { Signal } from '../../model/vocabulary.js';

const RETRIED = new Set([429, 502, 503, 504]);
const PATIENCE_MS = 300_000;

/** The collector could not be used at all, so no other source is worth trying. */
export class CollectorError extends UserError {}

/** The way to a collector. It must follow no redirect, which could carry text off this machine. */
export interface Connection {
  url: URL;
  send(
    path: string,
    request: { method: 'POST'; headers: Record<string, string>; body: Uint8Array },
  ): Promise<IncomingMessage>;
}

export interface Answer {
  /** Set when the request as a whole was turned down. */
  refusal?: 'bad-request' | 'too-large';
  rejected: number;
  message: string;
}

/** Sends OTLP/JSON, and waits out overload and restarts. */
export class Sender {
  private readonly connection: Connection;
  private readonly stop: AbortSignal;
  private answered = false;

  constructor(connection: Connection, stop: AbortSignal) {
    this.connection = connection;
    this.stop = stop;
  }

  get isLocal(): boolean {
    return isLoopback(this.connection.url.hostname.replace(/^\[|\]$/g, ''));
  }

  async post(signal: Signal, body: Uint8Array): Promise<Answer> {
    const deadline = Date.now() + PATIENCE_MS;
    for (let pauseMs = 250; ; pauseMs = Math.min(pauseMs * 2, 5000)) {
      const outcome = await this.attempt(signal, body);
      if (typeof outcome !== 'string') return outcome;
      // A collector that has never answered is more likely a wrong address than a restart.
      if (!this.answered || this.stop.aborted || Date.now() > deadline) throw new CollectorError(outcome);
      await sleep(pauseMs);
    }
  }

  /** A failure that may pass is returned as its message. */
  private async attempt(signal: Signal, body: Uint8Array): Promise<Answer | string> {
    let response: IncomingMessage;
    let reply: unknown;
    try {
      const headers = { 'Content-Type': 'application/json' };
      response = await this.connection.send(`/v1/${signal}`, { method: 'POST', headers, body });
      reply = parseJson(await text(response));
    } catch (error) {
      return messageOf(error);
    }
    this.answered = true;
    const { statusCode: status = 0 } = response;
    const { message = `The answer was HTTP ${status}.`, partialSuccess } = isObject(reply) ? reply : {};
    if (status === 200 && isObject(reply)) return receiptOf(isObject(partialSuccess) ? partialSuccess : {});
    if (status === 400 || status === 413) {
      return { refusal: status === 400 ? 'bad-request' : 'too-large', rejected: 0, message: String(message) };
    }
    const refused = `${this.connection.url.origin} did not take the data. ${message}`;
    if (RETRIED.has(status)) return `${refused} Import again later: nothing is counted twice.`;
    throw new CollectorError(`${refused} Check ${status === 401 || status === 403 ? '--key' : '--url'}.`);
  }
}

function receiptOf({ errorMessage = '', ...counts }: Record<string, unknown>): Answer {
  const rejected = Number(counts.rejectedSpans ?? counts.rejectedLogRecords ?? counts.rejectedDataPoints ?? 0);
  return { rejected, message: String(errorMessage) };
}
