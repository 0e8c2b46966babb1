import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Random } from './random.js';

let followers: Map<string, string[]> | undefined;
let words: string[] = [];

/** Which word follows which, learnt from the documentation in @types/node: English that every checkout has. */
function learn(): Map<string, string[]> {
  const folder = dirname(createRequire(import.meta.url).resolve('@types/node/package.json'));
  const files = readdirSync(folder).filter((name) => name.endsWith('.d.ts'));
  const lines = files.flatMap(
    (name) => readFileSync(join(folder, name), 'utf8').match(/^\s+\* [A-Za-z][^{}=;]{40,}$/gm) ?? [],
  );
  words = [...new Set(lines)].flatMap((line) => line.trim().slice(2).replaceAll("'", '’').split(/\s+/));
  const table = new Map<string, string[]>();
  words.forEach((word, index) => {
    const next = words[(index + 1) % words.length];
    if (!table.get(word)?.push(next)) table.set(word, [next]);
  });
  return table;
}

/** Text that reads like English and does not repeat. It jumps often, so that it compresses no better than real prose. */
export function prose(random: Random, characters: number): string {
  followers ??= learn();
  let word = random.pick(words);
  let text = word;
  while (text.length < characters) {
    word = random.pick(random.next() < 0.3 ? words : (followers.get(word) ?? words));
    text += (text.endsWith('.') && random.next() < 0.3 ? '\n\n' : ' ') + word;
  }
  return text;
}
