import { randomBytes } from 'node:crypto';
import { HawserError, type Poller, type Progress } from '@hawser/core/provider';
import { fabricAddon, FabricEvent, type Handle } from '@hawser/native';
import { fromCompletion } from './errors.js';
import type { Fabric } from './fabric.js';
import { Head, HEAD_BYTES, NAME_BYTES } from './packets.js';
import { Routes } from './routes.js';

const RECORD_BYTES = 16;
const BATCH_BYTES = 512 << 10;
const MAX_DRAINING_POLLS = 256;

export interface Receiver {
  onPacket(bytes: Buffer, offset: number, length: number): void;
  onWritten(): void;
}

/** `abandoned` says that the NIC may still use the memory, until that is deregistered. */
export type Completion = (error: HawserError | undefined, abandoned: boolean) => void;

/** Polls a fabric, and hands each event to whoever waits for it. */
export class Dispatcher implements Poller {
  readonly routes: Routes;
  private readonly native = fabricAddon();
  private readonly batch = Buffer.allocUnsafeSlow(BATCH_BYTES);
  private readonly words = new Uint32Array(this.batch.buffer);
  private readonly receivers = new Map<number, { receiver: Receiver; secret: Uint32Array }>();
  /** By the name that a peer's endpoint has, in hex, who sends that one's packets again. */
  readonly resenders = new Map<string, (packet: Buffer) => void>();
  private readonly pending = new Map<number, Completion>();
  private readonly handles: Handle[];
  private readonly stopPolling: () => void;
  private lastTransfer = 0;
  private polling = false;

  constructor(
    private readonly fabric: Fabric,
    readonly progress: Progress,
  ) {
    const { native } = this;
    this.routes = new Routes(fabric, () => progress.stir());
    const doorbell = native.fabricDoorbell(fabric.handle);
    const watcher = native.createWatcher(doorbell, () => {
      native.fabricAnswer(fabric.handle);
      progress.stir();
      this.poll();
    });
    this.handles = [watcher, doorbell];
    native.setWatcher(watcher, true, false, false);
    this.stopPolling = progress.add(this);
  }

  /** Gives the name that packets for this receiver start with. */
  addReceiver(receiver: Receiver): Buffer {
    const name = randomBytes(NAME_BYTES);
    const id = name.readUInt32LE(Head.id);
    if (this.receivers.has(id)) return this.addReceiver(receiver);
    const secret = Uint32Array.of(
      name.readUInt32LE(Head.secret),
      name.readUInt32LE(Head.secret + 4),
    );
    this.receivers.set(id, { receiver, secret });
    return name;
  }

  removeReceiver(name: Buffer): void {
    this.receivers.delete(name.readUInt32LE(Head.id));
  }

  /** `post` starts a transfer under the id that it is given. */
  expect(post: (id: number) => void, completion: Completion): void {
    do this.lastTransfer = (this.lastTransfer + 1) & 0x3fff_ffff;
    while (this.pending.has(this.lastTransfer));
    post(this.lastTransfer);
    this.pending.set(this.lastTransfer, completion);
  }

  poll(): boolean {
    // A handler that polls would overwrite the batch under itself.
    if (this.polling || this.fabric.closed) return false;
    const end = this.native.fabricPoll(this.fabric.handle, this.batch);
    if (end === 0) return false;
    this.polling = true;
    try {
      for (let at = 0; at < end;) at = this.dispatch(at);
    } finally {
      this.polling = false;
    }
    return true;
  }

  /** Takes in what has come so far. The bound is for peers that go on sending. */
  drain(): void {
    for (let polls = 0; polls < MAX_DRAINING_POLLS && this.poll();) polls++;
  }

  sleep(): void {
    if (!this.fabric.closed) this.native.fabricSleep(this.fabric.handle);
  }

  /** Closes the fabric too. */
  close(): void {
    this.stopPolling();
    for (const handle of this.handles) this.native.release(handle);
    this.fabric.close();
    const error = new HawserError('HAWSER_CLOSED', 'The context has been closed.');
    for (const id of [...this.pending.keys()]) this.complete(id, error, false);
  }

  /** Gives the place of the next record. */
  private dispatch(at: number): number {
    const { words } = this;
    const event = words[at / 4];
    const subject = words[at / 4 + 1]!;
    const errno = words[at / 4 + 2]!;
    const length = words[at / 4 + 3]!;
    const body = at + RECORD_BYTES;
    const error =
      errno === 0
        ? undefined
        : fromCompletion(
            this.fabric.profile,
            errno,
            this.batch.toString('utf8', body, body + length),
          );
    if (event === FabricEvent.packet) this.onPacket(body, length);
    else if (event === FabricEvent.done) this.complete(subject, error, false);
    else if (event === FabricEvent.written) this.receivers.get(subject)?.receiver.onWritten();
    else if (event === FabricEvent.room) this.routes.onRoom(subject);
    else if (event === FabricEvent.failed) this.routes.fail(subject, error!);
    else if (event === FabricEvent.unsent) this.onUnsent(this.batch.subarray(body, body + length));
    else
      this.complete(
        subject,
        new HawserError(
          'HAWSER_PEER_LOST',
          'A route to the peer was lost, with a transfer unfinished.',
        ),
        true,
      );
    return body + ((length + 7) & ~7);
  }

  /** Anyone on the fabric can send to us, so what is not for a live endpoint is dropped. */
  private onPacket(offset: number, length: number): void {
    if (length < HEAD_BYTES) return;
    const { words } = this;
    const first = offset / 4;
    const found = this.receivers.get(words[first]!);
    if (found === undefined) return;
    const { receiver, secret } = found;
    if (((secret[0]! ^ words[first + 1]!) | (secret[1]! ^ words[first + 2]!)) === 0)
      receiver.onPacket(this.batch, offset, length);
  }

  private onUnsent(packet: Buffer): void {
    this.resenders.get(packet.toString('hex', 0, NAME_BYTES))?.(Buffer.from(packet));
  }

  private complete(id: number, error: HawserError | undefined, abandoned: boolean): void {
    const completion = this.pending.get(id);
    this.pending.delete(id);
    completion?.(error, abandoned);
  }
}
