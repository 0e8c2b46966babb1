import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const run = promisify(execFile);

const REQUIREMENTS = join(import.meta.dirname, 'requirements.txt');
const PINS = createHash('sha256').update(readFileSync(REQUIREMENTS)).digest('hex').slice(0, 12);
const VENV = join(import.meta.dirname, '../../node_modules/.cache', `interop-venv-${PINS}`);

export const PYTHON = join(VENV, 'bin/python');

/** Installs the pinned Python clients, once for each version of the list. It needs Python 3.11 or later. */
export async function setup(): Promise<void> {
  const ready = join(VENV, 'ready');
  if (existsSync(ready)) return;
  console.log(`Installing the Python clients in ${VENV}`);
  await run(process.env.PYTHON ?? 'python3', ['-m', 'venv', '--clear', VENV]);
  await run(PYTHON, ['-m', 'pip', 'install', '--quiet', '--no-deps', '--no-compile', '-r', REQUIREMENTS]);
  writeFileSync(ready, '');
}

/** A client's whole environment. None of the developer's keys, proxies or settings reach it. */
export function clientEnv(home: string, variables: Record<string, string>): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', ...variables };
}
