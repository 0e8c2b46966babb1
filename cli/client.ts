import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { Option, type Command } from 'commander';
import { parseJson } from '../model/json.js';
import type { ApiError } from '../model/api.js';
import { messageOf, UserError } from '../model/errors.js';
import { harmlessJson } from './terminal/text.js';

export const DEFAULT_URL = 'http://127.0.0.1:4318';

export interface ClientOptions {
  url: string;
  key?: string;
  json?: boolean;
  /** The collector's own, which is then trusted whatever name it bears. */
  certificate?: string;
}

export type Query = Record<string, string | number | boolean | undefined>;

export interface RequestOptions {
  method?: 'GET' | 'POST';
  query?: Query;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
}

/** Adds a command that talks to a running collector. */
export function clientCommand(program: Command, nameAndArguments: string, description: string): Command {
  return program
    .command(nameAndArguments)
    .description(description)
    .addOption(new Option('--url <URL>', "the collector's HTTP address").env('SPANWAKE_URL').default(DEFAULT_URL))
    .addOption(new Option('--key <KEY>', 'an access key, where the collector has keys').env('SPANWAKE_KEY'))
    .option('--json', 'print JSON');
}

export function printJson(value: unknown): void {
  console.log(harmlessJson(JSON.stringify(value, null, 2)));
}

/** Waits for a slow pipe, so that long output is not held in memory. */
export async function print(output: string, end = '\n'): Promise<void> {
  if (!process.stdout.write(output + end)) await once(process.stdout, 'drain');
}

/** The collector answered, and not with success. */
export class ReplyError extends UserError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The collector's HTTP API. It uses node:http, which loads faster than fetch and never gives up on a long flush. */
export class Client {
  readonly url: URL;
  private readonly key?: string;
  private readonly trust: object;

  constructor({ url, key, certificate }: ClientOptions) {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url))
      throw new UserError(`--url must be like ${DEFAULT_URL}, not "${url}".`);
    this.url = new URL(url);
    // A key that is read from a file often ends in a line break.
    this.key = key?.trim();
    if (/[^!-~]/.test(this.key ?? '')) throw new UserError('--key holds a space or an odd character. Copy it again.');
    this.trust = certificate ? { ca: certificate, allowPartialTrustChain: true, checkServerIdentity() {} } : {};
  }

  async get<T>(path: string, query?: Query): Promise<T> {
    return (await json(await this.stream(path, { query }))) as T;
  }

  async post<T>(path: string, body: object = {}): Promise<T> {
    const headers = { 'Content-Type': 'application/json' };
    return (await json(await this.stream(path, { method: 'POST', headers, body: JSON.stringify(body) }))) as T;
  }

  /** A successful reply's body. Any other reply is thrown, with the collector's own words. */
  async stream(path: string, options?: RequestOptions): Promise<IncomingMessage> {
    const response = await this.send(path, options);
    if (response.statusCode === 200) return response;
    const { error } = (parseJson(await text(response)) ?? {}) as Partial<ApiError>;
    const status = response.statusCode ?? 500;
    throw new ReplyError(status, error ?? `${this.url.origin} answered ${status}. Is it a Spanwake collector?`);
  }

  /** The reply, whatever its status. */
  async send(
    path: string,
    { method = 'GET', query = {}, headers, body, signal }: RequestOptions = {},
  ): Promise<IncomingMessage> {
    const url = new URL(this.url.pathname.replace(/\/$/, '') + path, this.url);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    const request = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
    const authorization = this.key ? { Authorization: `Bearer ${this.key}` } : {};
    return new Promise((resolve, reject) => {
      request(url, { ...this.trust, method, signal, headers: { ...authorization, ...headers } }, resolve)
        .on('error', (error) => reject(new UserError(unreachable(this.url, error))))
        .end(body);
    });
  }
}

function unreachable({ origin }: URL, error: NodeJS.ErrnoException): string {
  if (/CERT|SIGNATURE/.test(error.code ?? '')) {
    const advice = 'For your own authority, or a self-signed certificate, set NODE_EXTRA_CA_CERTS to its PEM file.';
    return `The certificate of ${origin} is not trusted (${messageOf(error)}). ${advice}`;
  }
  if (error.code === 'EPROTO') return `${origin} does not speak TLS. Try http:// in --url.`;
  const advice =
    error.code === 'ECONNRESET' && origin.startsWith('http:')
      ? 'If it uses TLS, write https:// in --url.'
      : 'Start one with `spanwake serve`, or give its address with --url.';
  return `No collector answers at ${origin} (${messageOf(error)}). ${advice}`;
}
