import type { Context, Peer, Region, RemoteRegion } from 'hawser';
import { digest, type Extent } from './contents.js';
import type { HawserJob, Source } from './job.js';
import { type Receiver, REQUEST } from './receiver.js';

/** The measuring process's hold on the other one. */
export class Sender {
  constructor(
    readonly context: Context,
    readonly peer: Peer,
    private readonly transport: HawserJob['transport'],
    private readonly memory = transport === 'cuda-ipc' ? 'cuda' : 'host',
  ) {}

  async ask<Name extends keyof Receiver>(
    name: Name,
    ...args: Parameters<Receiver[Name]>
  ): Promise<Awaited<ReturnType<Receiver[Name]>>> {
    await this.peer.send(Buffer.from(JSON.stringify([name, args])), { tag: REQUEST });
    const { data } = await this.peer.receive({ tag: REQUEST });
    return (JSON.parse(data.toString()) as [Awaited<ReturnType<Receiver[Name]>>])[0];
  }

  source(kind: Source, bytes: number): Region | Buffer {
    if (kind === 'buffer') return Buffer.alloc(bytes);
    return this.context.allocate(bytes, { memory: this.memory });
  }

  async target(bytes: number): Promise<RemoteRegion> {
    return this.peer.attach(await this.ask('allocate', bytes, this.memory));
  }

  async verify(source: Region | Uint8Array, from: Extent, to: Extent = from): Promise<void> {
    const [sent, arrived] = await Promise.all([digest(source, from), this.ask('digest', to)]);
    if (sent !== arrived) throw new Error('The bytes that arrived are not those that were sent.');
  }

  checkTransport(operation: 'put' | 'get' | 'send'): void {
    const used = Object.entries(this.context.stats().transports)
      .filter(([, { operations }]) => operations[operation] > 0)
      .map(([name]) => name)
      .join(' and ');
    if (used !== this.transport) throw new Error(`It went over ${used}, not ${this.transport}.`);
  }
}
