const LONGEST_GAP_MS = 120_000;

/** Active time on an item. It stops while the focus is elsewhere, and after two idle minutes. */
export class Stopwatch {
  /** The item is not on the screen. */
  held = false;
  private total = 0;
  private last: number | undefined;

  /** The rater did something. */
  tick(): void {
    const now = performance.now();
    this.total += Math.min(now - (this.last ?? now), LONGEST_GAP_MS);
    this.last = this.held ? undefined : now;
  }

  pause(): void {
    this.tick();
    this.last = undefined;
  }

  get seconds(): number {
    return Math.round(this.total) / 1000;
  }

  reset(seconds: number): void {
    this.total = seconds * 1000;
    this.last &&= performance.now();
  }
}
