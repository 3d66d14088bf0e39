import type net from 'node:net';
import { clearInterval, setInterval } from 'node:timers';
import type { ExtendedSocket, LinkAddresses, LinkReader, SocketLink } from '@hawser/core/provider';
import type { Bond } from './bond/bond.js';
import { type Readied, Strand, type StrandUser } from './bond/strand.js';
import { writeAllNow } from './handle.js';
import { endsOf, interfaceOf } from './hosts.js';
import { ignore } from './sockets.js';

/** A control link between hosts. */
export class ControlSocket implements ExtendedSocket, StrandUser {
  readonly locality = 'remote';
  readonly passesDescriptors = false;
  /** Those of its first connection. */
  readonly addresses: LinkAddresses;
  readonly bond: Bond;
  private readonly strand = new Strand(this);
  private reader: LinkReader | undefined = undefined;
  private ended: { cause: Error | undefined } | undefined = undefined;
  private keepsAlive = true;
  /** Keeps the process alive while there is no connection to do so. */
  private placeholder: NodeJS.Timeout | undefined = undefined;

  constructor(socket: net.Socket, tls: boolean, makeBond: (control: Strand) => Bond) {
    const ends = endsOf(socket);
    let name: string | undefined;
    this.addresses = {
      ...ends,
      // Listing the interfaces is too slow to do for every peer.
      get interface() {
        return (name ??= interfaceOf(ends.local.host));
      },
      tls,
    };
    this.strand.use(this.ready(socket));
    this.bond = makeBond(this.strand);
  }

  get backlog(): number {
    const { socket, history } = this.strand;
    return (socket?.writableLength ?? 0) + (history?.excess ?? 0);
  }

  start(reader: LinkReader): void {
    const { ended } = this;
    this.reader = reader;
    if (ended === undefined) this.read(this.strand.socket!);
    else queueMicrotask(() => reader.end(ended.cause));
  }

  write(bytes: Uint8Array): void {
    const { socket, history } = this.strand;
    history?.keep(bytes);
    if (socket?.writable) socket.write(bytes);
  }

  /** A link that can move must keep what it writes, so it has no use for borrowed bytes. */
  writeNow(parts: readonly Uint8Array[]): number {
    const { socket, history } = this.strand;
    return socket === undefined || history !== undefined ? 0 : writeAllNow(socket, parts);
  }

  end(): void {
    this.strand.end();
  }

  destroy(): void {
    this.strand.socket?.destroy();
    this.strand.finish(undefined);
    this.bond.close();
  }

  keepProcessAlive(wanted: boolean): void {
    this.keepsAlive = wanted;
    (this.strand.socket ?? this.placeholder)?.[wanted ? 'ref' : 'unref']();
  }

  offer(link: SocketLink): unknown {
    return this.bond.offer(link);
  }

  agree(offer: unknown): void {
    this.bond.agree(offer);
  }

  ready(socket: net.Socket): Readied {
    socket.allowHalfOpen = true;
    const start = (): void => {
      clearInterval(this.placeholder);
      this.keepProcessAlive(this.keepsAlive);
      if (this.reader !== undefined) this.read(socket);
    };
    return { socket, start };
  }

  stop(): void {
    this.strand.socket!.off('data', this.take).pause();
    this.placeholder = setInterval(ignore, 2 ** 30);
    if (!this.keepsAlive) this.placeholder.unref();
  }

  resume(): void {
    if (this.backlog === 0) this.reader?.drain();
  }

  onEnd(cause: Error | undefined): void {
    const { reader } = this;
    this.ended = { cause };
    clearInterval(this.placeholder);
    // After an orderly end the peer waits for ours, and must go on seeing that this host is there.
    const { socket } = this.strand;
    if (socket === undefined || socket.destroyed) this.bond.close();
    else socket.once('close', () => this.bond.close());
    // Core may be the caller.
    if (reader !== undefined) queueMicrotask(() => reader.end(cause));
  }

  private read(socket: net.Socket): void {
    socket.on('data', this.take).on('drain', () => this.reader!.drain());
    socket.resume();
  }

  private readonly take = (bytes: Buffer): void => {
    this.strand.count(bytes.length);
    this.reader!.data(bytes);
  };
}
