import type net from 'node:net';
import { clearTimeout, setTimeout } from 'node:timers';
import {
  type ExtendedEndpoint,
  HawserError,
  type Parcel,
  type PeerLink,
  toHawserError,
} from '@hawser/core/provider';
import { type Address, checkAddress, networkNamespace } from './address.js';
import { type Readied, Strand, type StrandUser } from './bond/strand.js';
import { FrameReader } from './frame-reader.js';
import { type Shared, writerFor } from './frame-stream.js';
import type { FrameWriter } from './frame-writer.js';
import { Inlet } from './inlet.js';
import { acceptData, dialData, type Meeting } from './meeting.js';
import type { Origin } from './network.js';
import { TcpAgent } from './rails/agent.js';
import type { Threads } from './rails/threads.js';
import type { TcpSettings } from './settings.js';

/** How many milliseconds a closed endpoint's last packets have to leave. */
const LINGER = 1000;

export class TcpEndpoint implements ExtendedEndpoint, StrandUser {
  readonly address: { details: Address } = { details: {} };
  offloadAgent: TcpAgent | undefined = undefined;
  private readonly reader: FrameReader;
  private readonly strand = new Strand(this);
  private readonly connecting = new AbortController();
  private readonly deadline: NodeJS.Timeout;
  private meeting?: Meeting;
  /** These three are absent while there is no connection. */
  private writer: FrameWriter | undefined = undefined;
  private data: net.Socket | undefined = undefined;
  private inlet: Inlet | undefined = undefined;
  private over = false;

  constructor(
    private readonly link: PeerLink,
    private readonly origin: Origin | undefined,
    private readonly shared: Shared,
    private readonly threads: Threads,
    private readonly settings: TcpSettings,
  ) {
    this.reader = new FrameReader(link, shared.buffers);
    this.deadline = setTimeout(() => {
      const message = `No TCP data connection was made within ${settings.handshakeTimeout} ms. Check for a firewall or a blocked event loop, or raise tcp.handshakeTimeout.`;
      this.connecting.abort(new HawserError('HAWSER_TIMEOUT', message));
    }, settings.handshakeTimeout).unref();
  }

  /** Makes `address` ready. */
  async prepare(): Promise<void> {
    const { link, origin, settings } = this;
    const terms = { link, origin, settings, signal: this.connecting.signal };
    this.meeting = link.dialled ? dialData(terms) : await acceptData(terms);
    const namespace = origin === undefined ? networkNamespace() : undefined;
    this.address.details = { port: this.meeting.port, namespace, threads: this.threads.limit };
  }

  async connect(remote: Parcel): Promise<void> {
    const { link, origin, settings, shared, strand, threads } = this;
    const { signal } = this.connecting;
    const inlet = new Inlet(this.reader, shared, strand);
    try {
      const theirs = checkAddress(remote, this.address.details);
      const data = await this.meeting!.open(theirs.port, inlet);
      signal.throwIfAborted();
      if (!data.readable) throw new Error('the connection was closed');
      if (origin?.bond.add(strand) !== true) strand.history = undefined;
      const width = Math.min(threads.limit, theirs.threads!);
      if (width > 0)
        this.offloadAgent = new TcpAgent({ link, origin, settings }, shared, threads, width);
      strand.use({ socket: data, start: () => this.start(data, inlet) });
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
    const { writer } = this;
    if (this.over || writer === undefined || this.strand.history?.excess) return false;
    return writer.send(type, word, payload, prefix, lent);
  }

  close(reason = new HawserError('HAWSER_CLOSED', 'The TCP endpoint was closed.')): void {
    const { data, writer, strand } = this;
    // What is being written again may have been lent too.
    const repeating = strand.generation > 0 && data?.writableLength !== 0;
    const abrupt = this.over || this.reader.borrowing || repeating;
    this.over = true;
    this.reader.stop();
    this.offloadAgent?.close(reason);
    strand.close();
    clearTimeout(this.deadline);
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

  ready(connection: net.Socket): Readied {
    const inlet = new Inlet(this.reader, this.shared, this.strand);
    const socket = inlet.adopt(connection);
    return { socket, start: () => this.start(socket, inlet) };
  }

  stop(): void {
    this.writer!.flush();
    this.inlet!.stop(this.data!);
    this.writer = this.data = this.inlet = undefined;
  }

  resume(): void {
    if (!this.over) this.link.resume();
  }

  onEnd(cause: Error | undefined): void {
    if (this.over) return;
    this.over = true;
    const what = cause ? `broke (${cause.message})` : 'ended';
    const message = `The TCP connection to the peer ${what}. Check that its process and its host are up.`;
    this.link.fail(new HawserError('HAWSER_PEER_LOST', message, { cause }));
  }

  private start(data: net.Socket, inlet: Inlet): void {
    this.data = data.unref();
    this.inlet = inlet;
    this.writer = writerFor(data, inlet, this.shared, () => this.resume(), this.strand.history);
    // The control link finds a vanished host.
    data.setKeepAlive(false);
    inlet.start(data);
  }
}
