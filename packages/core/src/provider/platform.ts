import type { HawserError } from '../errors.js';
import type { Descriptor } from './descriptor.js';
import type { HostAllocation } from './memory-kind.js';
import type { Plan } from './plan.js';

/** What a `LinkSocket` reports to. */
export interface LinkReader {
  /**
   * The bytes are borrowed for the call. Descriptors come no later than the bytes that they were
   * sent with, one write's in one list, which is short if this process had no room for them.
   */
  data(bytes: Uint8Array, descriptors?: readonly Descriptor[]): void;
  /** Nothing more will come. */
  end(error?: unknown): void;
  /** Nothing that was written is waiting any more. */
  drain(): void;
}

/** One end of a connection over a network. */
export interface LinkAddress {
  /** A numeric address, without brackets. */
  readonly host: string;
  /** Its port. */
  readonly port: number;
}

/** Where a control link between hosts runs. */
export interface LinkAddresses {
  /** This side's end. The peer can reach this address, unless NAT lies between. */
  readonly local: LinkAddress;
  /** The peer's end, as this side sees it. */
  readonly remote: LinkAddress;
  /** The name of the interface that has the local address, if that is known. */
  readonly interface?: string;
  /** Whether the link is encrypted. */
  readonly tls: boolean;
}

/** The stream beneath a control link. Each direction ends by itself. */
export interface LinkSocket {
  /** `local` for a Unix socket. */
  readonly locality: 'local' | 'remote';
  /** Absent for a Unix socket. */
  readonly addresses?: LinkAddresses;
  /** Whether `write` can take descriptors. */
  readonly passesDescriptors: boolean;
  /** How many written bytes have not reached the kernel. */
  readonly backlog: number;
  /** Begins to read. It is called once. */
  start(reader: LinkReader): void;
  /** The bytes are the socket's to keep. The descriptors are borrowed for the call. */
  write(bytes: Uint8Array, descriptors?: readonly Descriptor[]): void;
  /** Ends our direction, after what was written. */
  end(): void;
  /** Ends both directions at once. */
  destroy(): void;
  /** Like a Node socket's `ref` and `unref`. */
  keepProcessAlive(wanted: boolean): void;
}

/** A listening socket for control links. */
export interface LinkServer {
  /** Like a Node server's `ref` and `unref`. */
  keepProcessAlive(wanted: boolean): void;
  /** Stops listening. Accepted sockets stay open. */
  close(): void;
}

/** Unix sockets. A path that starts with a zero byte is in the abstract namespace. */
export interface LocalSockets {
  /** Calls `accept` for each connection. */
  listen(path: string, accept: (socket: LinkSocket) => void): Promise<LinkServer>;
  /** Rejects with the system's error. */
  connect(path: string): Promise<LinkSocket>;
}

/** Control links between hosts. */
export interface Network {
  /** Whether its links run under TLS, so that a transport that `bypassesTls` is left out. */
  readonly tls?: boolean;
  /** Where the configuration asks every context to listen, if it does. */
  readonly listenAtOpen: { readonly host?: string; readonly port: number } | undefined;
  /**
   * `hosts` and `advertisedPort` are where peers should look for this server. Call `onRefused` for each
   * caller that the server turns away itself, so that core counts and reports it.
   */
  listen(
    place: { readonly host?: string; readonly port: number },
    accept: (socket: LinkSocket) => void,
    onRefused?: (error: HawserError, caller: LinkAddress | undefined) => void,
  ): Promise<LinkServer & { port: number; hosts: readonly string[]; advertisedPort: number }>;
  /** Gives up when the signal aborts. */
  connect(host: string, port: number, signal: AbortSignal): Promise<LinkSocket>;
}

/** Words that one process writes and its peers read. */
export interface SharedWords {
  /** The shared memory itself: at least its first `length` words. It lasts until `close`. */
  view(length: number): Int32Array;
  /** False once the writer has closed them or died. It makes no system call. */
  hasWriter(): boolean;
  /** Gives up this process's mapping. */
  close(): void;
}

/** One side of a copy: a view, or an allocation that the platform `owns`. */
export type CopySide = Uint8Array | HostAllocation;

/** System services that plain JavaScript lacks. Core works without them, more slowly. */
export interface Platform {
  /** Unix sockets that pass descriptors. */
  readonly sockets: LocalSockets;
  /**
   * Reads a socket that the event loop watches, by its descriptor's number, without waiting. Gives the
   * byte count, or 0 if nothing has come, or -1 if the loop has other input, or this socket's end.
   */
  readAhead(socket: number, into: Uint8Array): number;

  /** Makes words for this process to write. Peers open them by the descriptor. */
  createWords(length: number): SharedWords & { readonly descriptor: Descriptor };
  /** Maps a peer's words, to be read. */
  openWords(descriptor: Descriptor, length: number): SharedWords;
  /** Makes every running process that has `joinedBarriers` pass a memory barrier, if it can. */
  barrierEverywhere(): boolean;
  /** Whether another process's `barrierEverywhere` reaches this one. */
  readonly joinedBarriers: boolean;

  /** Maps all of a regular file, so that stores stay private. Throws the system's error. */
  mapFile?(path: string): HostAllocation;

  /** Where the view's first byte is. */
  addressOf(view: ArrayBufferView): bigint;
  /** Allocates nothing. */
  copyBytes(
    target: ArrayBufferView,
    targetOffset: number,
    source: ArrayBufferView,
    sourceOffset: number,
    byteLength: number,
  ): void;
  /** Whether every index is less than the limit. */
  allBelow(indices: Uint32Array, limit: number): boolean;
  /** Whether it can copy this allocation with no view of it, on any thread. */
  owns(allocation: HostAllocation): boolean;
  /** `streaming` asks for stores that bypass the cache. They are fenced before it returns. */
  copy(target: CopySide, source: CopySide, plan: Plan, streaming: boolean): void;
  /** Whether a view's bytes stay in place under another thread, whatever JavaScript does. */
  isPinned(view: Uint8Array): boolean;
  /** A streaming copy between pinned views or allocations, on another thread. */
  copyInBackground(target: CopySide, source: CopySide, plan: Plan): Promise<void>;
}
