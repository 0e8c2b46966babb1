import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { DEFAULT_MODEL } from '../model/drift.js';
import { cached, loadEmbedder } from '../processors/drift/embedder.js';
import { fetchModel } from '../processors/drift/model-files.js';
import { weigh } from '../processors/drift/scorer.js';
import type { Weights } from '../processors/drift/weighing.js';
import { WEIGHTS } from '../processors/drift/weights.js';
import { readDataSets, suiteOf } from './drift/data.js';
import { printQuality } from './drift/quality.js';
import { printSpeed } from './drift/speed.js';
import { crossValidated, FOLDS, measureAll, train } from './drift/training.js';

const USAGE = `Usage: npm run bench -- drift DIR [options]

DIR holds answers.jsonl.gz, agentdojo.jsonl.gz and agentrx.jsonl.gz, or some of them.

  --only speed|quality   one half of the report
  --python PATH          a Python with sentence-transformers, to compare speed and distances with
  --model NAME           another model, or a folder
  --train                fit the scorer's weights to DIR, and write them into the source`;

export default async function drift(args: string[]): Promise<void> {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { only: text, python: text, model: text, train: { type: 'boolean' }, help: { type: 'boolean' } },
  });
  if (values.help || positionals.length !== 1) return console.log(USAGE);
  const data = readDataSets(positionals[0]);
  const files = await fetchModel(values.model ?? DEFAULT_MODEL);
  if (values.only !== 'quality' && !values.train) await printSpeed(data, files, values.python);
  if (values.only === 'speed') return;

  console.log('\nEmbedding the data takes a few minutes.');
  const measured = await measureAll(data, cached(await loadEmbedder(files)));
  const weights = values.train ? await written(train(measured)) : WEIGHTS;
  console.log('\nWith the weights in the source. On the data that they were fitted to, this flatters them.');
  printQuality(
    measured,
    measured.map(({ row, signals }) => weigh(row, signals, weights).score),
  );

  if (data.answers.length === 0 || new Set(data.agentdojo.map(suiteOf)).size < FOLDS) return;
  console.log('\nCross-validated: weights and thresholds are fitted without the suite or group that they score.');
  printQuality(measured, crossValidated(measured));
}

async function written(weights: Weights): Promise<Weights> {
  const path = new URL('../processors/drift/weights.ts', import.meta.url);
  const json = JSON.stringify(weights, (_, value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value));
  const source = `// Written by \`npm run bench -- drift DIR --train\`.
import type { Weights } from './weighing.js';

export const WEIGHTS: Weights = ${json};`;
  writeFileSync(path, await format(source, { ...(await resolveConfig(path)), parser: 'typescript' }));
  return JSON.parse(json);
}
