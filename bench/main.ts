// `npm run bench -- NAME [arguments]` runs bench/NAME.ts.
const BENCHMARKS = ['ingest', 'latency', 'queries', 'paths', 'drift'];

const [name, ...args] = process.argv.slice(2);
if (!BENCHMARKS.includes(name)) {
  console.error(`Usage: npm run bench -- ${BENCHMARKS.join('|')} [--help]`);
  process.exit(1);
}
const { default: run } = (await import(`./${name}.js`)) as { default: (args: string[]) => Promise<void> };
await run(args);

export {};
