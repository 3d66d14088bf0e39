import net from 'node:net';
import type { Inflow, Platform, Progress } from '@hawser/core/provider';
import { isNode } from '@hawser/native';
import type { FrameReader } from './frame-reader.js';
import { descriptorOf, takeHandle } from './handle.js';
import { ignore } from './sockets.js';

/** Amid large frames the loop stays awake this long, since its sender would pay for each waking. */
const STREAMING_MICROSECONDS = 300;

/** What the provider takes from its context. There is no platform where the addon does not load. */
export interface Runtime {
  readonly progress: Progress;
  readonly platform: Platform | undefined;
}

/**
 * Brings one socket's bytes to a frame reader. A stream allocates for each read of at most 64 KiB,
 * so a plain socket uses `onread` instead, and acts as a stream only for its handshake.
 */
export class Inlet implements Inflow {
  private started = false;
  private stopped = false;
  /** The socket, unless it stays a stream: that may hold bytes which a read ahead would overtake. */
  private plain: net.Socket | undefined = undefined;
  /** Where the event loop's next read goes. It keeps that, whatever is read ahead of it. */
  private promised: Uint8Array | undefined = undefined;

  constructor(
    private readonly reader: FrameReader,
    private readonly runtime: Runtime,
    /** Is told how much each read has brought. */
    private readonly strand?: { count(byteLength: number): void },
  ) {}

  createSocket(handle?: unknown): net.Socket {
    if (!isNode) return new net.Socket({ allowHalfOpen: true });
    const onread: net.OnReadOpts = {
      // The reader's space may be in the middle of a frame that another connection began.
      buffer: () =>
        (this.promised = this.started && !this.stopped ? this.reader.space() : this.reader.scratch),
      callback: (count, bytes) => {
        if (this.started) this.read(bytes, count);
        // A false answer stops the reading, which bounds what an unproven peer can make us hold.
        return this.started || socket.push(Buffer.from(bytes.subarray(0, count)));
      },
    };
    const options = { allowHalfOpen: true, onread, handle };
    const socket = new net.Socket(options);
    return (this.plain = socket);
  }

  /**
   * Node has no public way to give an accepted socket `onread`, so this moves its private handle to
   * a new socket. Where the handle is not as expected, and under TLS, the socket stays a stream.
   */
  adopt(socket: net.Socket): net.Socket {
    const idle = socket.readableLength === 0 && socket.writableLength === 0;
    const handle = idle ? takeHandle(socket) : undefined;
    if (handle === undefined) return socket;
    const adopted = this.createSocket(handle).on('error', ignore);
    socket.destroy();
    return adopted;
  }

  /** The handshake is over: all that follows is frames. */
  start(socket: net.Socket): void {
    const early = socket.read() as Buffer | null;
    this.started = true;
    if (early !== null) this.read(early, early.length);
    socket.on('data', (bytes) => this.read(bytes, bytes.length)).resume();
  }

  /** Whatever else the socket brings is dropped, uncounted. */
  stop(socket: net.Socket): void {
    this.stopped = true;
    socket.pause();
  }

  /** A packet has come or gone, so the next packet may be worth spinning for. */
  expect(): void {
    const { progress, platform } = this.runtime;
    if (platform !== undefined && this.plain !== undefined) progress.watch(this);
    else progress.stir();
  }

  look(): 'delivered' | 'nothing' | 'other' {
    const { reader, promised } = this;
    const descriptor = descriptorOf(this.plain!);
    // Any other space is for the very next bytes, so later ones must not be left to land there.
    if (descriptor === undefined || this.stopped || !reader.isScratch(promised)) return 'other';
    const count = this.runtime.platform!.readAhead(descriptor, promised);
    if (count <= 0) return count === 0 ? 'nothing' : 'other';
    this.read(promised, count);
    return 'delivered';
  }

  private read(bytes: Uint8Array, count: number): void {
    if (this.stopped) return;
    this.strand?.count(count);
    this.reader.read(bytes, count);
    if (this.reader.streaming) this.runtime.progress.stir(STREAMING_MICROSECONDS);
    else this.expect();
  }
}
