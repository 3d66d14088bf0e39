import net from 'node:net';
import type { Progress } from '@hawser/core/provider';
import type { FrameReader } from './frame-reader.js';
import { ignore } from './sockets.js';

/** Amid large frames the loop stays awake this long, since its sender would pay for each waking. */
const STREAMING_MICROSECONDS = 300;

/**
 * Brings one socket's bytes to a frame reader. A stream allocates for each read of at most 64 KiB,
 * so a plain socket uses `onread` instead, and acts as a stream only for its handshake.
 */
export class Inlet {
  private started = false;

  constructor(
    private readonly reader: FrameReader,
    private readonly progress: Progress,
  ) {}

  createSocket(handle?: unknown): net.Socket {
    const onread: net.OnReadOpts = {
      buffer: () => this.reader.space(),
      callback: (count, bytes) => {
        if (this.started) this.read(bytes, count);
        // A false answer stops the reading, which bounds what an unproven peer can make us hold.
        return this.started || socket.push(Buffer.from(bytes.subarray(0, count)));
      },
    };
    const options = { allowHalfOpen: true, onread, handle };
    const socket = new net.Socket(options);
    return socket;
  }

  /**
   * Node has no public way to give an accepted socket `onread`, so this moves its private handle to
   * a new socket. Where the handle is not as expected, and under TLS, the socket stays a stream.
   */
  adopt(socket: net.Socket): net.Socket {
    const inside = socket as { _handle?: { useUserBuffer?: unknown } | null };
    const handle = inside._handle;
    const idle = socket.readableLength === 0 && socket.writableLength === 0;
    if ('encrypted' in socket || !idle || typeof handle?.useUserBuffer !== 'function')
      return socket;
    const adopted = this.createSocket(handle).on('error', ignore);
    inside._handle = null;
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

  private read(bytes: Uint8Array, count: number): void {
    this.reader.read(bytes, count);
    this.progress.stir(this.reader.streaming ? STREAMING_MICROSECONDS : 0);
  }
}
