// Writes test/fixtures/recordings/ again from the real clients: npx tsx test/interop/record.ts [NAME...]
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { startModelServer, type ModelScript } from '../support/model-server.js';
import { PYTHON, run, setup } from './python.js';
import { prepare, runOnce, serveSession, type Session } from './swarmkit/client.js';
import { supportDesk } from './swarmkit/script.js';
import { forecaster, runAiSdk, runPydanticAi } from './weather.js';

interface Stage {
  scratch: string;
  target: string;
  modelUrl: string;
  otlpUrl: string;
}

const KEPT = /^(|workspace\.yaml|topologies.*|\.swarmkit(\/(traces.*|(store|audit|prompts)\.sqlite))?)$/;
/** Takes the scratch folder's path out of the prompts, and makes each database one small file. */
const COMPACT = `
import glob, os, sqlite3
prompts = sqlite3.connect('.swarmkit/prompts.sqlite', isolation_level=None)
prompts.execute("UPDATE prompts SET prompt = replace(prompt, ?, '.')", [os.getcwd()])
prompts.close()
for file in glob.glob('.swarmkit/*.sqlite'):
    sqlite3.connect(file).executescript('PRAGMA journal_mode=DELETE; PRAGMA page_size=512; VACUUM')`;

const swarmkit = (drive: (session: Session) => Promise<unknown>) => async (stage: Stage) => {
  const session = prepare(stage.scratch, stage.modelUrl, `${stage.otlpUrl}/v1/traces`);
  const result = await drive(session);
  await run(PYTHON, ['-c', COMPACT], { cwd: session.workspace });
  const filter = (path: string) => KEPT.test(relative(session.workspace, path));
  cpSync(session.workspace, join(stage.target, 'workspace'), { recursive: true, filter });
  return result;
};

const CLIENTS: Record<string, [ModelScript, (stage: Stage) => Promise<unknown>]> = {
  'swarmkit-run': [supportDesk, swarmkit(runOnce)],
  'swarmkit-serve': [supportDesk, swarmkit(serveSession)],
  'ai-sdk': [forecaster, ({ modelUrl, otlpUrl }) => runAiSdk(modelUrl, otlpUrl)],
  'pydantic-ai': [forecaster, ({ modelUrl, otlpUrl, scratch }) => runPydanticAi(modelUrl, otlpUrl, scratch)],
};

async function record(name: string): Promise<void> {
  const [script, drive] = CLIENTS[name];
  const target = join(import.meta.dirname, '../fixtures/recordings', name);
  rmSync(target, { recursive: true, force: true });
  mkdirSync(target, { recursive: true });
  let count = 0;
  const sink = createServer(async (request, response) => {
    const file = `${String(++count).padStart(2, '0')}.${request.url!.split('/').at(-1)}.pb`;
    writeFileSync(join(target, file), await buffer(request));
    response.writeHead(200, { 'content-type': 'application/x-protobuf' }).end();
  });
  await once(sink.listen(0, '127.0.0.1'), 'listening');
  const model = await startModelServer(script);
  const scratch = mkdtempSync(join(tmpdir(), 'recording-'));
  try {
    const otlpUrl = `http://127.0.0.1:${(sink.address() as AddressInfo).port}`;
    const result = await drive({ scratch, target, modelUrl: model.url, otlpUrl });
    if (result) writeFileSync(join(target, 'result.json'), `${JSON.stringify(result, null, 2)}\n`);
  } finally {
    sink.close();
    await model.close();
    rmSync(scratch, { recursive: true });
  }
}

await setup();
const names = process.argv.slice(2);
for (const name of names.length > 0 ? names : Object.keys(CLIENTS)) await record(name);
