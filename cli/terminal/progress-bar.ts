import { harmless } from './text.js';

export interface ProgressBar {
  /** With no total, `done` is shown as bytes. */
  update(path: string, done: number, total?: number): void;
  stop(): void;
}

export async function progressBar(): Promise<ProgressBar> {
  const { SingleBar, Format } = (await import('cli-progress')).default;
  const bar = new SingleBar({
    clearOnComplete: true,
    barsize: 30,
    format: (style, { progress, value }, { path, sized }: { path: string; sized: boolean }) =>
      sized
        ? `${Format.BarFormat(progress, style)} ${Math.floor(progress * 100)}% ${path}`
        : `${(value / 1e6).toFixed(1)} MB ${path}`,
  });
  return {
    update(path, done, total) {
      const payload = { path: harmless(path), sized: total !== undefined };
      if (!bar.isActive) bar.start(total ?? done, done, payload);
      bar.setTotal(total ?? done);
      bar.update(done, payload);
    },
    stop: () => bar.stop(),
  };
}
