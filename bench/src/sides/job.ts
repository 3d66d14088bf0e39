import type { GpuJob } from '../gpu/jobs.js';

/** What a pair of processes is to measure. It crosses to them as JSON. */
export type Job = HawserJob | PlainEchoJob | PythonJob | ServingJob | ZeromqJob;

export type HawserJob =
  PutJob | PagesJob | MessageJob | IdlePeersJob | BulkJob | StallJob | HeapJob | GpuJob;

interface Over {
  /** The transport under test. A run fails if another carried the operations. */
  readonly transport: 'shm' | 'tcp' | 'efa' | 'cuda-ipc';
}

export type Source = 'region' | 'buffer';

export interface PutJob extends Over {
  readonly work: 'put';
  readonly bytes: number;
  readonly source: Source;
  /** Promises dropped, each awaited, each awaited and flushed, or this many in flight. */
  readonly pace: 'dropped' | 'awaited' | 'flushed' | number;
  /** No put at all, but a plain copy into the same mapping. */
  readonly memcpy?: boolean;
}

export interface PagesJob extends Over {
  readonly work: 'pages';
  readonly pageBytes: number;
  readonly pages: number;
  readonly poolBytes: number;
  /** A put for each page, with its promise dropped, in place of one call for all. */
  readonly separately?: boolean;
  /** The driver's copy for each page, in place of the kernel. */
  readonly copyEach?: boolean;
  /** The owner runs kernels without pause. The figure is a put's time, or else one kernel's. */
  readonly busy?: 'time the puts' | 'time the owner' | 'time the owner alone';
}

export interface MessageJob extends Over {
  readonly work: 'ping-pong' | 'handler-ping-pong' | 'message-rate';
}

export interface IdlePeersJob extends Over {
  readonly work: 'idle-peers';
  readonly idle: number;
  /** Whose `receive` both sides call. */
  readonly receiveOn: 'peer' | 'context';
}

export interface PlainEchoJob extends Over {
  readonly work: 'plain-echo';
  readonly trips: number;
  /** How many more come first. */
  readonly untimedTrips: number;
}

/** Long messages between ordinary buffers. */
export interface BulkJob extends Over {
  readonly work: 'bulk';
  readonly bytes: number;
}

export interface ZeromqJob {
  readonly work: 'zeromq';
  readonly measure: 'ping-pong' | 'message-rate';
}

export interface StallJob extends Over {
  readonly work: 'stall';
  readonly bytes: number;
  readonly source: Source;
}

export interface HeapJob extends Over {
  readonly work: 'heap';
  readonly operation: 'put' | 'get';
}

export interface PythonJob {
  readonly work: 'python';
  /** With `node`, the worker is a Node process that does what Python's would. */
  readonly through: 'hawser' | 'socket' | 'node';
  readonly bytes: number;
  readonly source: Source;
  /** The worker maps the array, receives it, gets it whole, or gets it as pages of this size. */
  readonly taken: 'mapped' | 'message' | 'get' | number;
  readonly tcp?: boolean;
  /** The answer is the sum of every so many 32-bit words. */
  readonly stride: number;
}

/** Calls from Node to Python, alone or behind an HTTP server. */
export interface ServingJob {
  readonly work: 'serving';
  readonly through: 'hawser' | 'zeromq' | 'grpc';
  /** The time of a call or of a request, or the CPU time of the server and its worker for one. */
  readonly measure: 'call' | 'gateway' | 'gateway-cpu';
  readonly bytes: number;
  readonly source: Source;
  /** The answer is the sum of every so many 32-bit words. */
  readonly stride: number;
}

/** The receiver reports how to reach it; the sender, its figure. */
export type Report = { readonly address: string } | { readonly figure: number };
