import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';

export const CLI = join(import.meta.dirname, '../../dist/cli/main.js');

export const temporaryFolder = () => mkdtempSync(join(tmpdir(), 'spanwake-test-'));

/** Runs the real command line. */
export function spanwake(args: string[], { input = '', env = {} }: { input?: string | Buffer; env?: object } = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 29 };
    const child = execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code ?? 1) : 0, stdout, stderr }),
    );
    child.stdin!.on('error', () => {}).end(input);
  });
}

/** `spanwake serve` as users run it: a process of its own, with a real ClickHouse, on free ports. */
export class TestCollector {
  url = '';
  grpcUrl = '';
  sqlUrl = '';
  /** All that it has printed and logged. */
  output = '';
  process!: ChildProcess;
  /** Sent with every request, when set. */
  key?: string;
  program = CLI;
  /** A command that ends by running its arguments in its own place. */
  launcher: string[] = [];
  private closed: Promise<unknown> = Promise.resolve();

  constructor(
    public args: string[] = [],
    readonly data = temporaryFolder(),
    public env: object = {},
  ) {}

  async start() {
    const ports = ['--http-port', '0', '--grpc-port', '0', '--sql-port', '0'];
    const env = { ...process.env, ...this.env };
    const [command, ...before] = [...this.launcher, process.execPath, this.program];
    this.process = spawn(command, [...before, 'serve', '--data', this.data, ...ports, ...this.args], { env });
    this.closed = once(this.process, 'exit');
    const from = this.output.length;
    await new Promise<void>((resolve, reject) => {
      const note = (chunk: Buffer) => {
        this.output += chunk;
        if (/\n {2}SQL .*\n/.test(this.output.slice(from))) resolve();
      };
      this.process.stdout!.on('data', note);
      this.process.stderr!.on('data', note);
      this.process.on('close', () => reject(new Error(`serve ended:\n${this.output.slice(from)}`)));
    });
    const address = (label: string) => new RegExp(`${label} +(http\\S+)`).exec(this.output.slice(from))![1];
    [this.url, this.grpcUrl, this.sqlUrl] = [address('OTLP/HTTP'), address('OTLP/gRPC'), address('SQL')];
    return this;
  }

  /** Keeps the data folder, so that it can start again. */
  async kill(signal: NodeJS.Signals = 'SIGTERM') {
    this.process?.kill(signal);
    await this.closed;
  }

  async dispose() {
    await this.kill();
    rmSync(this.data, { recursive: true, force: true, maxRetries: 10 });
  }

  get readerPassword() {
    return readFileSync(join(this.data, 'sql-password'), 'utf8').trim();
  }

  fetch(path: string, init: RequestInit = {}) {
    const authorization: Record<string, string> = this.key ? { authorization: `Bearer ${this.key}` } : {};
    return fetch(this.url + path, { ...init, headers: { ...authorization, ...init.headers } });
  }

  /** Posts OTLP: bytes as protobuf, anything else as JSON. */
  post(path: string, body: object | string | Uint8Array, headers: Record<string, string> = {}) {
    const binary = body instanceof Uint8Array;
    return this.fetch(path, {
      method: 'POST',
      headers: { 'content-type': binary ? 'application/x-protobuf' : 'application/json', ...headers },
      body: binary || typeof body === 'string' ? body : JSON.stringify(body),
    });
  }

  /** Posts each request, fails unless all of it is taken, and waits until it can be queried. */
  async send(...requests: (object | string | Uint8Array)[]) {
    for (const request of requests) {
      const response = await this.post('/', request);
      const reply = await response.text();
      if (!response.ok || reply.length > 2) throw new Error(`not accepted: ${response.status} ${reply}`);
    }
    await this.flush();
  }

  async flush() {
    await this.checked(this.fetch('/api/flush', { method: 'POST' }));
  }

  async api(path: string): Promise<any> {
    return JSON.parse(await this.checked(this.fetch(`/api${path}`)));
  }

  /** Rows from the public views, through the read-only login. */
  async sql(query: string): Promise<any[]> {
    const lines = await this.checked(this.fetch('/api/sql', { method: 'POST', body: query }));
    return lines
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  cli(...args: string[]) {
    return spanwake(args, { env: { SPANWAKE_URL: this.url, SPANWAKE_KEY: this.key } });
  }

  private async checked(request: Promise<Response>) {
    const response = await request;
    const body = await response.text();
    if (!response.ok) throw new Error(`${response.status}: ${body}`);
    return body;
  }
}

/** One collector for all the tests of a file or a describe block. */
export function useCollector(args: string[] = []) {
  const collector = new TestCollector(args);
  beforeAll(() => collector.start().then(() => {}));
  afterAll(() => collector.dispose());
  return collector;
}
