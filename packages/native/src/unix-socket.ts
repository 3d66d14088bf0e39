import { type Descriptor, Fifo, type LinkReader, type ExtendedSocket } from '@hawser/core/provider';
import { addon, type Handle, withCode } from './addon.js';
import { handleOf, NativeDescriptor } from './descriptor.js';

const WOULD_BLOCK = -1;
const READS_PER_TURN = 8;

/** One for all sockets: a reader has finished with it before the next read. */
let scratch: Buffer | undefined;

interface Write {
  bytes: Uint8Array;
  descriptors: readonly Descriptor[];
}

/** A connected Unix socket that passes descriptors. */
export class UnixSocket implements ExtendedSocket {
  readonly locality = 'local';
  readonly passesDescriptors = true;
  /** The peer's process id in this namespace, or 0 if it has none here. */
  readonly peerPid: number;
  backlog = 0;
  private readonly native = addon();
  private readonly watcher: Handle<'watcher'>;
  private readonly writes = new Fifo<Write>();
  /** Set for as long as we read. */
  private reader: LinkReader | undefined;
  private writable = true;
  private destroyed = false;
  private keepsAlive = true;

  constructor(private readonly socket: Handle<'descriptor'>) {
    this.peerPid = this.native.socketPeer(socket);
    this.watcher = this.native.createWatcher(socket, () => this.onReady());
  }

  start(reader: LinkReader): void {
    this.reader = reader;
    this.watch();
  }

  write(bytes: Uint8Array, descriptors: readonly Descriptor[] = []): void {
    if (!this.writable) return;
    this.writes.push({ bytes, descriptors: descriptors.map((descriptor) => descriptor.share()) });
    this.backlog += bytes.length;
    if (this.writes.size > 1) return;
    this.flush();
    if (this.backlog > 0) this.watch();
  }

  writeNow(parts: readonly Uint8Array[]): number {
    let total = 0;
    for (const bytes of parts) {
      if (!this.writable || this.writes.size > 0) break;
      const sent = this.send({ bytes, descriptors: [] });
      total += Math.max(sent, 0);
      if (sent < bytes.length) break;
    }
    return total;
  }

  end(): void {
    if (!this.writable) return;
    this.writable = false;
    this.flush();
  }

  destroy(): void {
    if (this.destroyed) return;
    this.destroyed = true;
    this.reader = undefined;
    this.dropWrites();
    this.native.release(this.watcher);
    this.native.release(this.socket);
  }

  keepProcessAlive(wanted: boolean): void {
    this.keepsAlive = wanted;
    this.watch();
  }

  private watch(): void {
    if (this.destroyed) return;
    const writing = this.backlog > 0;
    this.native.setWatcher(
      this.watcher,
      this.reader !== undefined,
      writing,
      this.keepsAlive || writing,
    );
  }

  private onReady(): void {
    if (this.backlog > 0) {
      this.flush();
      this.watch();
      if (this.backlog === 0) this.reader?.drain();
    }
    for (let reads = 0; reads < READS_PER_TURN && this.read();) reads++;
  }

  /** Says whether there may be more. */
  private read(): boolean {
    const { reader } = this;
    if (reader === undefined) return false;
    scratch ??= Buffer.allocUnsafeSlow(256 << 10);
    let result: number | [number, Handle<'descriptor'>[]] = 0;
    let failure: unknown;
    try {
      result = this.native.socketReceive(this.socket, scratch);
    } catch (error) {
      // A reset only says that the peer went with something unread.
      if (withCode(error).code !== 'ECONNRESET') failure = error;
    }
    const [length, handles] = typeof result === 'number' ? [result] : result;
    if (length === WOULD_BLOCK) return false;
    if (length === 0) {
      this.reader = undefined;
      this.watch();
      reader.end(failure);
      return false;
    }
    reader.data(
      scratch.subarray(0, length),
      handles?.map((handle) => new NativeDescriptor(handle)),
    );
    return true;
  }

  private flush(): void {
    for (let write; (write = this.writes.peek());) {
      const sent = this.send(write);
      if (sent === WOULD_BLOCK) return;
      for (const descriptor of write.descriptors) descriptor.close();
      write.descriptors = [];
      write.bytes = write.bytes.subarray(sent);
      this.backlog -= sent;
      if (write.bytes.length === 0) this.writes.shift();
    }
    if (!this.writable) this.native.socketEnd(this.socket);
  }

  /** After a failure our direction ends. The peer then ends its own, which our reader hears of. */
  private send({ bytes, descriptors }: Write): number {
    try {
      return this.native.socketSend(this.socket, bytes, descriptors.map(handleOf));
    } catch {
      this.dropWrites();
      this.native.socketEnd(this.socket);
      return WOULD_BLOCK;
    }
  }

  private dropWrites(): void {
    this.writable = false;
    this.backlog = 0;
    for (const { descriptors } of this.writes.drain()) for (const each of descriptors) each.close();
  }
}
