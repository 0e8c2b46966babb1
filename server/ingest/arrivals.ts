/** Gives each request a rising number, and knows up to which of them everything can be queried. */
export class Arrivals {
  private last = 0;
  private readonly unspooled = new Set<number>();
  /** The first arrival in each segment that is not stored yet. */
  private readonly unstored = new Map<number, number>();

  /** The time in microseconds, nudged forward so that no two requests share it. */
  begin(): number {
    this.last = Math.max(this.last + 1, Date.now() * 1000);
    this.unspooled.add(this.last);
    return this.last;
  }

  /** With no segment, the request left nothing to store. An arrival of 0 stands for those of an earlier process. */
  end(arrival: number, segmentId?: number): void {
    this.unspooled.delete(arrival);
    if (segmentId !== undefined)
      this.unstored.set(segmentId, Math.min(arrival, this.unstored.get(segmentId) ?? arrival));
  }

  stored(segmentId: number): void {
    this.unstored.delete(segmentId);
  }

  /** Every record with this arrival or an earlier one is in ClickHouse, and no more such records will come. */
  storedThrough(): number {
    this.last = Math.max(this.last, Date.now() * 1000 - 1);
    let through = this.last;
    for (const arrival of [...this.unspooled, ...this.unstored.values()]) through = Math.min(through, arrival - 1);
    return through;
  }
}
