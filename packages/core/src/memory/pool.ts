import { Fifo } from '../provider/fifo.js';

/** Lends up to `limit` things, made on demand, in the order asked. */
export class Pool<T> {
  private readonly idle: T[] = [];
  private readonly waiting = new Fifo<(item: T) => void>();
  private made = 0;
  private closed = false;

  constructor(
    private readonly limit: number,
    private readonly create: () => T,
    private readonly destroy?: (item: T) => void,
  ) {}

  async use(work: (item: T) => Promise<void>): Promise<void> {
    const item = this.take() ?? (await new Promise<T>((resolve) => this.waiting.push(resolve)));
    try {
      await work(item);
    } finally {
      const next = this.waiting.shift();
      if (next !== undefined) next(item);
      else this.idle.push(item);
      if (this.closed) this.close();
    }
  }

  /** What is on loan is destroyed as it comes back. */
  close(): void {
    this.closed = true;
    this.trim();
  }

  /** Destroys what is not on loan, and says whether that was all. */
  trim(): boolean {
    this.made -= this.idle.length;
    for (const item of this.idle.splice(0)) this.destroy?.(item);
    return this.made === 0;
  }

  private take(): T | undefined {
    if (this.idle.length > 0 || this.made === this.limit) return this.idle.pop();
    const item = this.create();
    this.made++;
    return item;
  }
}
