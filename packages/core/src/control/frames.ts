import { HawserError, messageOf, toHawserError, violation } from '../errors.js';
import { ReusedBuffer } from '../memory/reused-buffer.js';
import { Fifo } from '../provider/fifo.js';
import { Signal } from '../progress/waiting.js';
import type { Descriptor } from '../provider/descriptor.js';
import type { ExtendedSocket } from '../provider/extensions.js';
import type { LinkReader } from '../provider/platform.js';
import { Fields } from './fields.js';

// A frame is: payload length (u32, little-endian), type (u8), number of descriptors (u8), two zero
// bytes, and the payload.
const HEADER_BYTES = 8;
const MAX_UNTRUSTED_BYTES = 512;
const MAX_FRAME_BYTES = 1 << 20;
/**
 * The two sides take turns during set-up, so a correct peer never has more unread steps than this.
 */
const MAX_UNREAD = 4;

export const FrameType = { step: 1, call: 2, answer: 3, wake: 4, packet: 5 } as const;

export interface Frame {
  readonly type: number;
  /** Borrowed for the call. */
  readonly payload: Buffer;
  /** The receiver closes them. */
  readonly descriptors: readonly Descriptor[];
  /** Whether some descriptors were lost, since this process had no room for them. */
  readonly short: boolean;
}

export interface FrameReader {
  frame(frame: Frame): void;
  /** The peer broke the protocol. Whatever else it sends is dropped. */
  broken(error: HawserError): void;
  end(error: HawserError): void;
  drain(): void;
}

function withHeader(start: Buffer, frameBytes: number, type: number, descriptors: number): Buffer {
  start.writeUInt32LE(frameBytes - HEADER_BYTES, 0);
  start[4] = type;
  start[5] = descriptors;
  return start;
}

export function closeAll(descriptors: readonly Descriptor[]): void {
  for (const descriptor of descriptors) descriptor.close();
}

export function noRoomForDescriptors(): HawserError {
  const message = 'This process is out of file descriptors. Raise the limit (ulimit -n).';
  return new HawserError('HAWSER_NO_RESOURCE', message);
}

/** Cuts a link's stream into frames. Steps, which set a link up, are read with `next`. */
export class FrameSocket implements LinkReader {
  reader: FrameReader | undefined = undefined;
  /** Until the peer has proved the secret, it may send only tiny frames, and no descriptors. */
  trusted = false;
  private error: HawserError | undefined = undefined;
  private partial: Buffer[] = [];
  private missing = 0;
  /** For the rest of a long frame. It is free whenever `writeNow` takes anything. */
  private readonly spare = new ReusedBuffer();
  private readonly passed = new Fifo<readonly Descriptor[]>();
  private readonly steps = new Fifo<Frame & { fields: Fields }>();
  private readonly changed = new Signal();

  constructor(readonly socket: ExtendedSocket) {
    socket.start(this);
  }

  send(type: number, parts: readonly Uint8Array[], descriptors: readonly Descriptor[] = []): void {
    const frame = Buffer.concat([new Uint8Array(HEADER_BYTES), ...parts]);
    this.socket.write(withHeader(frame, frame.length, type, descriptors.length), descriptors);
  }

  /** Like `send`, but it copies only as much of `body` as the kernel does not take at once. */
  sendLong(type: number, parts: readonly Uint8Array[], body: Uint8Array): void {
    const head = Buffer.concat([new Uint8Array(HEADER_BYTES), ...parts]);
    withHeader(head, head.length + body.length, type, 0);
    const sent = this.socket.writeNow?.([head, body]) ?? 0;
    if (sent === head.length + body.length) return;
    if (sent < head.length) return this.socket.write(Buffer.concat([head.subarray(sent), body]));
    const rest = body.subarray(sent - head.length);
    // Room for a whole body serves the next remainder too, whatever its length.
    const copy = this.spare.take(body.length).subarray(0, rest.length);
    copy.set(rest);
    this.socket.write(copy);
  }

  sendJson(type: number, value: object, descriptors?: readonly Descriptor[]): void {
    const payload = Buffer.from(JSON.stringify(value));
    if (payload.length > MAX_FRAME_BYTES) {
      throw new HawserError('HAWSER_INVALID_ARGUMENT', 'A control message is limited to 1 MiB.');
    }
    this.send(type, [payload], descriptors);
  }

  step(value: object, descriptors?: readonly Descriptor[]): void {
    this.sendJson(FrameType.step, value, descriptors);
  }

  /** The next step, whose descriptors the caller closes. */
  async nextWithDescriptors(): Promise<Frame & { fields: Fields }> {
    while (this.steps.size === 0 && this.error === undefined) await this.changed.next();
    const step = this.steps.shift();
    if (step === undefined) throw this.error!;
    return step;
  }

  async next(): Promise<Fields> {
    const { fields, descriptors } = await this.nextWithDescriptors();
    closeAll(descriptors);
    return fields;
  }

  destroy(error = new HawserError('HAWSER_CLOSED', 'The link was closed.')): void {
    this.stop(error);
    for (const { descriptors } of this.steps.drain()) closeAll(descriptors);
    this.socket.destroy();
  }

  data(chunk: Uint8Array, descriptors?: readonly Descriptor[]): void {
    if (descriptors !== undefined) this.passed.push(descriptors);
    try {
      if (this.error !== undefined) throw this.error;
      if (!this.trusted && this.passed.size > 0) throw violation('descriptors before its proof');
      this.parse(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
      if (this.passed.size > 1) throw violation('descriptors that belong to no frame');
    } catch (error) {
      this.stop(toHawserError(error, 'HAWSER_PROTOCOL', 'read a control message'));
      this.reader?.broken(this.error!);
    }
  }

  end(cause?: unknown): void {
    const how = cause === undefined ? 'It exited or was killed' : messageOf(cause);
    const error = new HawserError('HAWSER_PEER_LOST', `The peer is gone. ${how}.`, { cause });
    this.stop(error);
    this.reader?.end(error);
  }

  drain(): void {
    this.reader?.drain();
  }

  private stop(error: HawserError): void {
    this.error ??= error;
    this.partial = [];
    for (const descriptors of this.passed.drain()) closeAll(descriptors);
    this.changed.raise();
  }

  private parse(chunk: Buffer): void {
    if (chunk.length < this.missing) {
      this.partial.push(Buffer.from(chunk));
      this.missing -= chunk.length;
      return;
    }
    let rest = this.partial.length > 0 ? Buffer.concat([...this.partial, chunk]) : chunk;
    let needed = HEADER_BYTES;
    while (rest.length >= HEADER_BYTES && this.error === undefined) {
      needed = HEADER_BYTES + rest.readUInt32LE(0);
      if (needed - HEADER_BYTES > (this.trusted ? MAX_FRAME_BYTES : MAX_UNTRUSTED_BYTES)) {
        throw violation('a frame that is too long, or not one of Hawser');
      }
      if (rest.length < needed) break;
      this.dispatch(rest[4]!, rest[5]!, rest.subarray(HEADER_BYTES, needed));
      rest = rest.subarray(needed);
      needed = HEADER_BYTES;
    }
    this.partial = rest.length > 0 ? [Buffer.from(rest)] : [];
    this.missing = needed - rest.length;
  }

  private dispatch(type: number, count: number, payload: Buffer): void {
    const fields = type === FrameType.step ? Fields.parse(payload) : undefined;
    if (fields === undefined ? this.reader === undefined : this.steps.size >= MAX_UNREAD) {
      throw violation('a frame out of turn');
    }
    const descriptors = (count > 0 ? this.passed.shift() : undefined) ?? [];
    // The other end may pass descriptors where this one, without the addon, takes none.
    const short = this.socket.passesDescriptors && descriptors.length < count;
    const frame = { type, payload, descriptors, short };
    if (fields === undefined) this.reader!.frame(frame);
    else this.steps.push({ ...frame, fields });
    this.changed.raise();
  }
}
