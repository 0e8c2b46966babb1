import { createHash } from 'node:crypto';

/** Numbers and ids that depend on the seed alone. */
export class Random {
  private readonly seed: string;
  private drawn = 0;

  constructor(seed: string) {
    this.seed = seed;
  }

  hex(length: number): string {
    return createHash('sha256').update(`${this.seed}/${this.drawn++}`).digest('hex').slice(0, length);
  }

  /** A whole number, with both ends included. */
  between(least: number, most: number): number {
    return least + (parseInt(this.hex(8), 16) % (most - least + 1));
  }

  /** A whole number within a third of `usual`. */
  near(usual: number): number {
    return this.between(Math.ceil((usual * 2) / 3), Math.ceil((usual * 4) / 3));
  }

  chance(probability: number): boolean {
    return this.between(0, 999) < probability * 1000;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }
}
