// Compiles the source to dist/, file for file. Types are checked apart, by `npm run typecheck`.
import { chmodSync, cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { buildPortal } from './build-portal.js';

const FOLDERS = ['model', 'receiver', 'processors', 'storage', 'query', 'dashboards', 'server', 'cli', 'docker'];
const files = FOLDERS.flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)));

rmSync('dist', { recursive: true, force: true });
const portal = buildPortal();
await build({
  entryPoints: files.filter((file) => file.endsWith('.ts')),
  outdir: 'dist',
  outbase: '.',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
});
for (const file of files.filter((name) => /\.(json|sql)$/.test(name))) cpSync(file, join('dist', file));
chmodSync('dist/cli/main.js', 0o755);
await portal;
