import { once } from 'node:events';
import { createReadStream, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { DEFAULT_MODEL } from '../../model/drift.js';
import { fetchModel, type ModelFiles } from '../../processors/drift/model-files.js';
import { temporaryFolder } from '../support/collector.js';

const cache = temporaryFolder();
let real: ModelFiles;
let [damaged, requests] = [false, 0];
const hub = createServer((request, response) => {
  requests++;
  if (damaged) response.end('<html>Sign in to this network</html>');
  else createReadStream(join(real.folder, request.url!.replace(/.*\/resolve\/\w+/, ''))).pipe(response);
});

beforeAll(async () => {
  real = await fetchModel(DEFAULT_MODEL);
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${(hub.address() as AddressInfo).port}`);
  vi.stubEnv('XDG_CACHE_HOME', cache);
});
afterAll(() => {
  hub.close();
  vi.unstubAllEnvs();
  rmSync(cache, { recursive: true });
});

it('keeps nothing of a wrong download, and downloads once when two race', async () => {
  damaged = true;
  await expect(fetchModel(DEFAULT_MODEL)).rejects.toThrow('its checksum is wrong');
  damaged = false;
  const progress = vi.fn();
  const [files] = await Promise.all([fetchModel(DEFAULT_MODEL, progress), fetchModel(DEFAULT_MODEL, progress)]);
  expect(progress).toHaveBeenCalled();
  expect(readFileSync(files.weights).equals(readFileSync(real.weights))).toBe(true);
  expect(readdirSync(files.folder, { recursive: true })).toHaveLength(4);

  requests = 0;
  await fetchModel(DEFAULT_MODEL);
  expect(requests).toBe(0);
});

it('names the file that a folder lacks', async () => {
  await expect(fetchModel(cache)).rejects.toThrow('has no tokenizer.json');
});
