// Drives the real SwarmKit on a copy of `workspace/`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { clientEnv, PYTHON, run } from '../python.js';
import { HOURS, NOTICE, OUTAGE_GOAL, REFUND } from './script.js';

const SWARMKIT = join(PYTHON, '../swarmkit');

export interface Session {
  workspace: string;
  env: NodeJS.ProcessEnv;
}

export function prepare(folder: string, modelUrl: string, otlpEndpoint: string): Session {
  const workspace = join(folder, 'workspace');
  cpSync(join(import.meta.dirname, 'workspace'), workspace, { recursive: true });
  const env = clientEnv(folder, {
    SWARMKIT_OTEL_EXPORTER: 'otlp',
    SWARMKIT_OTEL_ENDPOINT: otlpEndpoint,
    LLAMA_SERVER_URL: modelUrl,
    SWARMKIT_JUDGE_MODEL: 'llama-server/gpt-4o-mini',
    // Without sentence-transformers, SwarmKit's drift score depends on Python's hash seed.
    PYTHONHASHSEED: '1',
  });
  return { workspace, env };
}

export async function runOnce({ workspace, env }: Session): Promise<void> {
  await run(SWARMKIT, ['run', '.', 'refunds', '--input', REFUND.goal], { cwd: workspace, env });
}

/** Under `swarmkit serve`: the team, a hand-off, a failure, a notice that is approved and one that is left waiting. */
export async function serveSession({ workspace, env }: Session) {
  const server = spawn(SWARMKIT, ['serve', '.', '--host', '127.0.0.1', '--port', '0'], {
    cwd: workspace,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(server, 'exit');
  try {
    const url = await new Promise<string>((resolve, reject) => {
      const log: string[] = [];
      createInterface(server.stderr).on('line', (line) => {
        log.push(line);
        const address = /running on (http:\S+)/.exec(line);
        if (address) resolve(address[1]);
      });
      exited.then(() => reject(new Error(`swarmkit serve stopped:\n${log.join('\n')}`)));
    });
    const api = async (path: string, body?: unknown): Promise<any> => {
      const post = { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
      const response = await fetch(url + path, body ? post : {});
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return response.json();
    };
    const until = async (id: string, status: string): Promise<string> => {
      for (let tries = 0; tries < 600; tries++, await sleep(100)) {
        if ((await api(`/jobs/${id}`)).status === status) return id;
      }
      throw new Error(`Expected ${status}: ${JSON.stringify(await api(`/jobs/${id}`))}`);
    };
    const submit = async (topology: string, input: string, status: string): Promise<string> =>
      until(
        (await api(`/run/${topology}`, { input, correlation_id: 'ticket-7', labels: { desk: 'north' } })).job_id,
        status,
      );

    const refund = await submit('refunds', REFUND.goal, 'completed');
    const hours = await submit('front-desk', HOURS.goal, 'completed');
    const outage = await submit('front-desk', OUTAGE_GOAL, 'failed');
    const approved = await submit('notices', NOTICE.goal, 'deferred');
    await sleep(300);
    const [item] = await api('/review');
    await api(`/review/${item.id}/resolve`, { outcome: 'approve', comment: 'Reads well.' });
    await until(approved, 'completed');
    const waiting = await submit('notices', NOTICE.goal, 'deferred');
    return { refund, hours, outage, approved, waiting };
  } finally {
    // After SIGINT, unlike SIGTERM, Python runs the exit hook that sends the last spans and metrics.
    server.kill('SIGINT');
    await exited;
  }
}
