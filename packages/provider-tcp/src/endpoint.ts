import type net from 'node:net';
import {
  type Endpoint,
  HawserError,
  type Parcel,
  type PeerLink,
  toHawserError,
} from '@hawser/core/provider';
import { type Address, checkAddress, networkNamespace } from './address.js';
import type { Buffers } from './buffers.js';
import { FrameReader } from './frame-reader.js';
import { FrameWriter } from './frame-writer.js';
import { Inlet, type Runtime } from './inlet.js';
import { acceptData, dialData, type Meeting } from './meeting.js';
import type { Origin } from './network.js';
import type { TcpSettings } from './settings.js';

/** How many milliseconds a closed endpoint's last packets have to leave. */
const LINGER = 1000;
/**
 * After a write, the loop stays awake for a microsecond for each KiB. Otherwise a sender of large
 * packets falls asleep between them, waiting for room or for an answer.
 */
const BYTES_PER_AWAKE_MICROSECOND = 1024;

export class TcpEndpoint implements Endpoint {
  readonly address: { details: Address } = { details: {} };
  private readonly reader: FrameReader;
  private readonly connecting = new AbortController();
  private readonly deadline: NodeJS.Timeout;
  private meeting?: Meeting;
  private writer?: FrameWriter;
  private data?: net.Socket;
  private over = false;

  constructor(
    private readonly link: PeerLink,
    private readonly buffers: Buffers,
    private readonly runtime: Runtime,
    private readonly settings: TcpSettings,
  ) {
    this.reader = new FrameReader(link, buffers);
    this.deadline = setTimeout(() => {
      const message = `No TCP data connection was made within ${settings.handshakeTimeout} ms. Check for a firewall or a blocked event loop, or raise tcp.handshakeTimeout.`;
      this.connecting.abort(new HawserError('HAWSER_TIMEOUT', message));
    }, settings.handshakeTimeout).unref();
  }

  /** Makes `address` ready. */
  async prepare(origin: Origin | undefined): Promise<void> {
    const { link, settings } = this;
    const terms = { link, origin, settings, signal: this.connecting.signal };
    this.meeting = link.dialled ? dialData(terms) : await acceptData(terms);
    const namespace = origin === undefined ? networkNamespace() : undefined;
    this.address.details = { port: this.meeting.port, namespace };
  }

  async connect(remote: Parcel): Promise<void> {
    const { signal } = this.connecting;
    const inlet = new Inlet(this.reader, this.runtime);
    try {
      const { port } = checkAddress(remote, this.address.details);
      const data = await this.meeting!.open(port, inlet);
      signal.throwIfAborted();
      this.start(data, inlet);
    } catch (error) {
      this.connecting.abort(error);
      throw toHawserError(signal.reason, 'HAWSER_UNREACHABLE', 'make a TCP data connection');
    } finally {
      clearTimeout(this.deadline);
    }
  }

  send(
    type: number,
    word: number,
    payload: Uint8Array,
    prefix?: Uint8Array,
    lent?: boolean,
  ): boolean {
    return !this.over && this.writer!.send(type, word, payload, prefix, lent);
  }

  close(): void {
    const abrupt = this.over || this.reader.borrowing;
    this.over = true;
    this.reader.stop();
    clearTimeout(this.deadline);
    const { data, writer } = this;
    if (data === undefined || writer === undefined) {
      this.connecting.abort(new HawserError('HAWSER_CLOSED', 'The TCP endpoint was closed.'));
    } else if (abrupt || writer.borrowing) {
      data.destroy();
    } else {
      // The peer may be waiting for our last acknowledgement, which a reset could overtake.
      writer.flush();
      const timer = setTimeout(() => data.destroy(), LINGER).unref();
      data.end().once('close', () => clearTimeout(timer));
    }
  }

  private start(data: net.Socket, inlet: Inlet): void {
    if (!data.readable) throw new Error('the connection was closed');
    this.data = data;
    this.writer = new FrameWriter(data, this.buffers, {
      wrote: (byteLength) => {
        this.runtime.progress.stir((byteLength / BYTES_PER_AWAKE_MICROSECOND) | 0);
        inlet.expect();
      },
      resume: () => {
        if (!this.over) this.link.resume();
      },
    });
    const lose = (cause?: Error): void => this.lose(cause);
    data.on('error', lose).on('end', lose).unref();
    // The control link finds a vanished host.
    data.setKeepAlive(false);
    inlet.start(data);
  }

  private lose(cause: Error | undefined): void {
    if (this.over) return;
    this.over = true;
    const what = cause ? `broke (${cause.message})` : 'ended';
    const message = `The TCP connection to the peer ${what}. Check that its process and its host are up.`;
    this.link.fail(new HawserError('HAWSER_PEER_LOST', message, { cause }));
  }
}
