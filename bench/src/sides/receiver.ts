import type { Context, Peer, Region } from 'hawser';
import { digest, type Extent, randomize } from './contents.js';
import { Kernels } from './kernels.js';
import { watchLoop } from './timing.js';

/** Measured messages have tag 0. Requests and their answers, in JSON, have this one. */
export const REQUEST = 1;

/** What a sender may ask of the receiving process. */
export class Receiver {
  private region: Region | undefined;
  private layers: Region[] = [];
  private buffer: Buffer | undefined;
  private kernels: Kernels | undefined;
  private stopWatch: (() => number) | undefined;
  private count = 0;
  private sum = 0;

  constructor(
    private readonly context: Context,
    private readonly peer: Peer,
  ) {}

  allocate(bytes: number, memory: string): string {
    this.region = this.context.allocate(bytes, { memory });
    return this.region.export();
  }

  allocateLayers(count: number, bytes: number): string[] {
    this.layers = Array.from({ length: count }, () =>
      this.context.allocate(bytes, { memory: 'cuda' }),
    );
    return this.layers.map((layer) => layer.export());
  }

  /** Later requests are about this layer. */
  chooseLayer(index: number): void {
    this.region = this.layers[index];
  }

  fill(): void {
    this.region!.bytes.fill(1);
  }

  randomize(extent: Extent): Promise<void> {
    return randomize(this.region!, extent);
  }

  digest(extent: Extent): Promise<string> {
    return digest(this.buffer ?? this.region!, extent);
  }

  free(): Promise<void> {
    return this.region!.free();
  }

  keepBusy(): void {
    setInterval(() => {
      for (const end = performance.now() + 200; performance.now() < end;);
    });
  }

  startEcho(): void {
    void this.echo();
  }

  startContextEcho(): void {
    void this.contextEcho();
  }

  async accept(count: number): Promise<void> {
    for (let i = 0; i < count; i++) await this.context.accept();
  }

  startHandlerEcho(): void {
    this.peer.onMessage(0, ({ data }) => void this.peer.send(data));
  }

  async takeInto(bytes: number, count: number, window: number): Promise<void> {
    const options = { tag: 0, into: (this.buffer ??= Buffer.alloc(bytes)) };
    let left = count;
    const lane = async (): Promise<void> => {
      while (left-- > 0) await this.peer.receive(options);
    };
    await Promise.all(Array.from({ length: window }, lane));
  }

  async startKernels(): Promise<void> {
    (this.kernels ??= await Kernels.open(this.context)).start();
  }

  stopKernels(): Promise<void> {
    return this.kernels!.stop();
  }

  secondsEachKernel(): number {
    return this.kernels!.secondsEach();
  }

  startCounting(): void {
    this.peer.onMessage(0, ({ data }) => {
      this.count++;
      this.sum = (this.sum + data.readInt32LE(0) + data.readInt32LE(4)) | 0;
    });
  }

  /** Messages are matched in order, so this covers all that were sent before it was asked. */
  takeCount(): { count: number; sum: number } {
    const { count, sum } = this;
    this.count = this.sum = 0;
    return { count, sum };
  }

  startWatch(): void {
    this.stopWatch = watchLoop();
  }

  endWatch(): number {
    return this.stopWatch!();
  }

  private async echo(): Promise<never> {
    const { peer } = this;
    const measured = { tag: 0 };
    for (;;) await peer.send((await peer.receive(measured)).data);
  }

  private async contextEcho(): Promise<never> {
    const measured = { tag: 0 };
    for (;;) {
      const { peer, data } = await this.context.receive(measured);
      await peer.send(data);
    }
  }
}

export async function serve(context: Context): Promise<never> {
  const peer = await context.accept();
  const receiver = new Receiver(context, peer);
  for (;;) {
    const { data } = await peer.receive({ tag: REQUEST });
    const [name, args] = JSON.parse(data.toString()) as [keyof Receiver, unknown[]];
    const answer: unknown = await (receiver[name] as (...args: unknown[]) => unknown)(...args);
    await peer.send(Buffer.from(JSON.stringify([answer])), { tag: REQUEST });
  }
}
