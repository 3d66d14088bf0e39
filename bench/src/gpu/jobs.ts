/** Transfers between a GPU and the host, each awaited. The contexts have default settings. */
export interface BusJob {
  readonly work: 'bus';
  readonly transport: 'cuda-ipc';
  readonly operation: 'put' | 'get';
  /** The caller's memory. The peer's is on the other side of the bus. */
  readonly local: 'host' | 'buffer' | 'cuda';
  readonly pageBytes: number;
  /** One page is a contiguous transfer. More are scattered on both sides. */
  readonly pages: number;
  readonly poolBytes: number;
  /** The host's pool has never been written, so it is pinned page by page. */
  readonly sparse?: boolean;
  /** The peer runs kernels without pause. The figure is a transfer's time, or else one kernel's. */
  readonly busy?: 'time the transfers' | 'time the peer' | 'time the peer alone';
  /** No transfer at all, but a plain copy between two buffers. */
  readonly memcpy?: boolean;
}

/** An unawaited `putPages` for each of many regions on one GPU, and then a flush. */
export interface LayersJob {
  readonly work: 'layers';
  readonly transport: 'cuda-ipc';
  readonly layers: number;
  readonly pageBytes: number;
  /** Both are for each layer. */
  readonly pages: number;
  readonly poolBytes: number;
}

/** So many unawaited puts within a GPU, and then a flush. The figure is for one put. */
export interface BurstJob {
  readonly work: 'burst';
  readonly transport: 'cuda-ipc';
  readonly bytes: number;
  readonly puts: number;
}

export type GpuJob = BusJob | LayersJob | BurstJob;
