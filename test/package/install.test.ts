import { execFile } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder, TestCollector } from '../support/collector.js';
import { agent, chat, span, traces } from '../support/otlp.js';

const CHECKOUT = resolve(import.meta.dirname, '../..');
// npm passes its own project's settings down to scripts, and a user's shell has none of them.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_(?:local_)?prefix)/.test(name)),
);
const run = async (command: string, args: string[], cwd: string) =>
  (await promisify(execFile)(command, args, { cwd, env })).stdout;

const SOURCES = {
  tarball: async (folder: string) => {
    const packed = await run('npm', ['pack', '--silent', '--pack-destination', folder], CHECKOUT);
    return join(folder, packed.trim().split('\n').at(-1)!);
  },
  // This installs the last commit, with its development packages to build it, so it is left out of CI.
  git: async () => `git+${pathToFileURL(CHECKOUT)}`,
};

test.for(Object.entries(SOURCES))(
  'installed from a %s, it does the main job',
  { timeout: 600_000 },
  async ([, source]) => {
    const folder = temporaryFolder();
    const collector = new TestCollector();
    onTestFinished(async () => {
      await collector.dispose();
      rmSync(folder, { recursive: true });
    });
    writeFileSync(join(folder, 'package.json'), '{}');
    await run('npm', ['install', '--prefer-offline', await source(folder)], folder);
    const command = join(folder, 'node_modules/.bin/spanwake');
    collector.program = command;
    await collector.start();

    const text = {
      'spanwake.goal': 'What is the capital of France?',
      'spanwake.answer': 'The capital of France is Paris.',
    };
    await collector.send(
      traces([
        span({ trace: 't', id: 'root', attributes: agent('guide', text) }),
        span({ trace: 't', id: 'call', parent: 'root', attributes: chat(120, 8) }),
      ]),
    );
    const query = 'SELECT name, input_tokens, cost_usd > 0, drift_state FROM runs';
    expect(await run(command, ['sql', query, '--format', 'TSV', '--url', collector.url], folder)).toBe(
      'guide\t120\t1\tscored\n',
    );
    expect(await run(command, ['status', '--url', collector.url], folder)).toContain('guide');
    expect(await (await collector.fetch('/')).text()).toContain('<title>Spanwake');
    await run(command, ['grafana', join(folder, 'grafana'), '--data', collector.data], folder);
  },
);
