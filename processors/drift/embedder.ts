import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Tokenizer } from '@huggingface/tokenizers';
import { LRUCache } from 'lru-cache';
import ort from 'onnxruntime-node';
import type { ModelFiles } from './model-files.js';

/** Turns the first 256 tokens of a text into a vector of length 1. */
export type Embed = (text: string) => Promise<Float32Array>;

const MAX_TOKENS = 256;
/** More than 256 tokens of any ordinary text: the tokenizer need not read the rest. */
const MAX_CHARACTERS = MAX_TOKENS * 12;
const CACHED_TEXTS = 20_000;

/**
 * Loads the model onto the calling thread, which each text then blocks.
 * Texts go through one at a time: the quantised model picks its number range from the whole batch, so a text's vector
 * would depend on its neighbours, and on a CPU batches are no faster.
 */
export async function loadEmbedder(files: ModelFiles): Promise<Embed> {
  const readJson = async (path: string): Promise<object> => JSON.parse(await readFile(path, 'utf8'));
  const tokenizer = new Tokenizer(await readJson(files.tokenizer), await readJson(files.tokenizerConfig));
  const session = await ort.InferenceSession.create(files.weights, { intraOpNumThreads: 1, enableMemPattern: false });

  return async (text) => {
    const { ids } = tokenizer.encode(text.replace(/\s+/g, ' ').slice(0, MAX_CHARACTERS));
    // What is cut is the text's end; the closing token stays.
    if (ids.length > MAX_TOKENS) ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
    const inputs: Record<string, BigInt64Array> = {
      input_ids: BigInt64Array.from(ids, BigInt),
      attention_mask: new BigInt64Array(ids.length).fill(1n),
      token_type_ids: new BigInt64Array(ids.length),
    };
    const feeds = session.inputNames.map((name) => [name, new ort.Tensor('int64', inputs[name], [1, ids.length])]);
    const tokens = (await session.run(Object.fromEntries(feeds)))[session.outputNames[0]];
    return meanDirection(tokens.data as Float32Array, tokens.dims.at(-1)!);
  };
}

/** Remembers recent vectors by the hash of their text. Goals and tool calls repeat from run to run. */
export function cached(embed: Embed): Embed {
  const cache = new LRUCache<string, Float32Array>({ max: CACHED_TEXTS });
  return async (text) => {
    const key = createHash('sha256').update(text).digest('base64');
    const vector = cache.get(key) ?? (await embed(text));
    cache.set(key, vector);
    return vector;
  };
}

function meanDirection(rows: Float32Array, width: number): Float32Array {
  const sum = new Float32Array(width);
  for (let row = 0; row < rows.length; row += width) {
    for (let i = 0; i < width; i++) sum[i] += rows[row + i];
  }
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}
