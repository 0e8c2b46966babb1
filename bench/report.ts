/** Prints a Markdown table, so that figures go into the docs as they were measured. */
export function printTable(rows: Record<string, string | number | undefined>[]): void {
  const names = [...new Set(rows.flatMap((row) => Object.keys(row)))].filter((name) =>
    rows.some((row) => row[name] !== undefined),
  );
  const cell = (value: string | number = ''): string =>
    typeof value === 'string' ? value : value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
  const lines = [names, ...rows.map((row) => names.map((name) => cell(row[name])))];
  const widths = names.map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  lines.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  console.log(
    `\n${lines.map((line) => `| ${line.map((text, column) => text.padEnd(widths[column])).join(' | ')} |`).join('\n')}\n`,
  );
}

export function quantile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))];
}

/** The median time of some work, in milliseconds, after one run to warm up. */
export async function medianMs(work: () => Promise<unknown>, times = 5): Promise<number> {
  await work();
  const spent: number[] = [];
  while (spent.length < times) spent.push(await timeMs(work));
  return quantile(spent, 0.5);
}

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
