// Linux only: these read /proc.
import { readdirSync, readFileSync } from 'node:fs';
import type { TestCollector } from '../support/collector.js';

function readProc(pid: number, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The collector's own children whose command line has this in it. */
export function childrenOf({ process: { pid } }: TestCollector, program = '') {
  return readdirSync('/proc')
    .map(Number)
    .filter((other) => readProc(other, 'status').includes(`\nPPid:\t${pid}\n`))
    .filter((child) => isRunning(child) && readProc(child, 'cmdline').includes(program));
}

export const isRunning = (pid: number) => /\nState:\t[^Z]/.test(readProc(pid, 'status'));

export const peakMegabytes = (pid: number) => (Number(/VmHWM:\s*(\d+)/.exec(readProc(pid, 'status'))![1]) * 1024) / 1e6;

export async function metricsOf(collector: TestCollector): Promise<Record<string, number>> {
  const lines = (await (await collector.fetch('/metrics')).text()).split('\n').filter((line) => /^\w/.test(line));
  return Object.fromEntries(lines.map((line) => line.split(' ')).map(([name, value]) => [name, Number(value)]));
}

export const statusOf = async (collector: TestCollector, path: string) => (await collector.fetch(path)).status;
export const problemsOf = async (collector: TestCollector): Promise<string> =>
  (await collector.api('/status')).problems.join('\n');
