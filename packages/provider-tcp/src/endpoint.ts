import type net from 'node:net';
import {
  type Endpoint,
  HawserError,
  type Parcel,
  type PeerLink,
  type Progress,
  toHawserError,
} from '@hawser/core/provider';
import { type Address, checkAddress, networkNamespace } from './address.js';
import type { Buffers } from './buffers.js';
import { FrameReader } from './frame-reader.js';
import { FrameWriter } from './frame-writer.js';
import { Inlet } from './inlet.js';
import { acceptChannels, dialChannels, type Meeting } from './meeting.js';
import type { Origin } from './network.js';
import type { Channel } from './preamble.js';
import type { TcpSettings } from './settings.js';

/** How many milliseconds a closed endpoint's last packets have to leave. */
const LINGER = 1000;

export class TcpEndpoint implements Endpoint {
  readonly address: { details: Address } = { details: {} };
  private readonly reader: FrameReader;
  private readonly connecting = new AbortController();
  private readonly deadline: NodeJS.Timeout;
  private channels: Channel[] = ['data'];
  private meeting?: Meeting;
  private writer?: FrameWriter;
  private data?: net.Socket;
  private watch?: net.Socket;
  private over = false;

  constructor(
    private readonly link: PeerLink,
    private readonly buffers: Buffers,
    private readonly progress: Progress,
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
    // The kernel sends no keepalive while data is unacknowledged, and retransmits for a quarter of
    // an hour. A connection that never carries anything is probed whatever the others do.
    if (origin !== undefined) this.channels = ['data', 'watch'];
    const terms = {
      link,
      origin,
      settings,
      channels: this.channels,
      signal: this.connecting.signal,
    };
    this.meeting = link.dialled ? dialChannels(terms) : await acceptChannels(terms);
    const namespace = origin === undefined ? networkNamespace() : undefined;
    this.address.details = { port: this.meeting.port, namespace };
  }

  async connect(remote: Parcel): Promise<void> {
    const { signal } = this.connecting;
    const inlet = new Inlet(this.reader, this.progress);
    try {
      const { port } = checkAddress(remote, this.address.details);
      const [data, watch] = await Promise.all(
        this.channels.map((name) =>
          this.meeting!.open(name, port, name === 'data' ? inlet : undefined),
        ),
      );
      signal.throwIfAborted();
      this.start(data!, watch, inlet);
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
    this.watch?.destroy();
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

  private start(data: net.Socket, watch: net.Socket | undefined, inlet: Inlet): void {
    if (!data.readable || watch?.destroyed) throw new Error('the connection was closed');
    this.data = data;
    this.watch = watch;
    this.writer = new FrameWriter(data, this.buffers, {
      wrote: () => this.progress.stir(),
      resume: () => {
        if (!this.over) this.link.resume();
      },
    });
    const lose = (cause?: Error): void => this.lose(cause);
    data.on('error', lose).on('end', lose).unref();
    // Its orderly end means nothing: it can overtake packets that are still on their way.
    watch?.on('error', lose).resume().unref();
    // Loopback cannot vanish.
    if (watch === undefined) data.setKeepAlive(false);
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
