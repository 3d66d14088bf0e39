/** What a pair of processes is to measure. It crosses to them as JSON. */
export type Job = HawserJob | PythonJob | { readonly work: 'zeromq' };

export type HawserJob = PutJob | PagesJob | MessageJob | StallJob | HeapJob;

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
}

export interface PagesJob extends Over {
  readonly work: 'pages';
  readonly pageBytes: number;
  readonly pages: number;
  readonly poolBytes: number;
  /** A put for each page, with its promise dropped, in place of one call for all. */
  readonly separately?: boolean;
}

export interface MessageJob extends Over {
  readonly work: 'ping-pong' | 'message-rate';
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
  readonly through: 'hawser' | 'socket';
  readonly bytes: number;
  readonly source: Source;
  /** The answer is the sum of every so many 32-bit words. */
  readonly stride: number;
}

/** The receiver reports how to reach it; the sender, its figure. */
export type Report = { readonly address: string } | { readonly figure: number };
