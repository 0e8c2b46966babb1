import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { DEFAULT_MODEL } from '../../model/drift.js';
import { messageOf, UserError } from '../../model/errors.js';

export interface ModelFiles {
  folder: string;
  tokenizer: string;
  tokenizerConfig: string;
  weights: string;
}

/** Called a few times during the download of the weights. */
export type OnProgress = (file: string, percent: number) => void;

const FILES = {
  tokenizer: 'tokenizer.json',
  tokenizerConfig: 'tokenizer_config.json',
  weights: 'onnx/model_quantized.onnx',
};

// The scorer was calibrated on these very files, so a change on the hub must not reach it.
const DEFAULT_REVISION = '751bff37182d3f1213fa05d7196b954e230abad9';
const DEFAULT_SHA256: Record<string, string> = {
  [FILES.tokenizer]: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  [FILES.tokenizerConfig]: '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
  [FILES.weights]: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
};

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const PROGRESS_STEP = 20;
const STALL_MS = 60_000;

/** The folder that holds, or will hold, a model: the one given, or a hub model's place in the user's cache. */
function modelFolder(model: string): string {
  if (existsSync(model) || !HUB_NAME.test(model)) return model;
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'spanwake', 'models', model);
}

/** Finds a model's files, and first downloads those of a hub model that the cache lacks. */
export async function fetchModel(model: string, onProgress?: OnProgress, stop?: AbortSignal): Promise<ModelFiles> {
  const folder = modelFolder(model);
  for (const file of Object.values(FILES)) {
    if (existsSync(join(folder, file))) continue;
    if (folder === model) {
      throw new UserError(
        `The drift model's folder ${folder} has no ${file}. ` +
          'Run "spanwake drift download" where the hub can be reached, and copy the folder that it prints.',
      );
    }
    await download(model, file, join(folder, file), onProgress, stop);
  }
  return {
    folder,
    tokenizer: join(folder, FILES.tokenizer),
    tokenizerConfig: join(folder, FILES.tokenizerConfig),
    weights: join(folder, FILES.weights),
  };
}

/** Writes under a name of its own and renames, so that no process ever reads half a file. */
async function download(
  model: string,
  file: string,
  path: string,
  onProgress?: OnProgress,
  stop?: AbortSignal,
): Promise<void> {
  const pinned = model === DEFAULT_MODEL;
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  const url = `${hub}/${model}/resolve/${pinned ? DEFAULT_REVISION : 'main'}/${file}`;
  const partial = `${path}.${randomUUID()}.part`;
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error(`nothing came for ${STALL_MS / 1000} s`)), STALL_MS);
  try {
    const response = await fetch(url, { signal: AbortSignal.any([stalled.signal, stop ?? stalled.signal]) });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    const total = Number(response.headers.get('content-length'));
    const hash = createHash('sha256');
    await mkdir(dirname(path), { recursive: true });
    await pipeline(
      response.body,
      async function* (chunks: AsyncIterable<Uint8Array>) {
        let [bytes, reported] = [0, -PROGRESS_STEP];
        for await (const chunk of chunks) {
          timer.refresh();
          hash.update(chunk);
          bytes += chunk.length;
          const percent = Math.floor((100 * bytes) / Math.max(total, bytes));
          if (file === FILES.weights && percent >= reported + PROGRESS_STEP) onProgress?.(file, (reported = percent));
          yield chunk;
        }
      },
      createWriteStream(partial, { flush: true }),
    );
    if (pinned && hash.digest('hex') !== DEFAULT_SHA256[file]) throw new Error('its checksum is wrong');
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw new UserError(
      `Could not download the drift model from ${url}: ${messageOf((error as Error).cause ?? error)}. ` +
        'Check the network, or give --drift-model a folder that holds the model.',
    );
  } finally {
    clearTimeout(timer);
  }
}
