import { type Context, open } from 'hawser';
import { scattered } from './contents.js';

const PAGES = 4096;
const PAGE_BYTES = 256 << 10;
const POOL_BYTES = 2 ** 31;
const IN_FLIGHT = 4;

/** Keeps this process's GPU busy, with kernels that each shuffle 1 GiB of its own memory. */
export class Kernels {
  private lanes: Promise<void>[] = [];
  private running = false;
  private count = 0;
  private since = 0;

  private constructor(private readonly launch: () => Promise<void>) {}

  static async open(context: Context): Promise<Kernels> {
    const other = await open({ transports: 'shm,cuda-ipc' });
    const pool = (of: Context) => of.allocate(POOL_BYTES, { memory: 'cuda' });
    const remote = await (await context.connect(other.address)).attach(pool(other).export());
    const source = pool(context);
    const pick = () => Uint32Array.from(scattered(PAGES, PAGE_BYTES, POOL_BYTES).pages);
    const layout = { pageBytes: PAGE_BYTES, from: pick(), to: pick() };
    return new Kernels(() => remote.putPages(source, layout));
  }

  start(): void {
    this.running = true;
    this.secondsEach();
    this.lanes = Array.from({ length: IN_FLIGHT }, async () => {
      for (; this.running; this.count++) await this.launch();
    });
  }

  async stop(): Promise<void> {
    this.running = false;
    await Promise.all(this.lanes);
  }

  /** Since the start, or the last call. */
  secondsEach(): number {
    const now = performance.now();
    const seconds = (now - this.since) / 1000 / this.count;
    [this.since, this.count] = [now, 0];
    return seconds;
  }
}
