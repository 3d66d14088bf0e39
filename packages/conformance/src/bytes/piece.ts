import type { Context, Region } from '@hawser/core';
import type { Shape } from './shapes.js';

/** Memory under test, with a margin on each side that nothing should touch. */
export interface Piece {
  readonly data: Uint8Array | Region;
  readonly margin: number;
  /**
   * These two include the margins, and do not go through `data`, so they work after that is freed.
   */
  read(): Promise<Uint8Array>;
  write(bytes: Uint8Array): Promise<void>;
  free(): Promise<void>;
}

/** This keeps words aligned, but misaligns vectors, cache lines and pages. */
const REGION_MARGIN = 72;
const BUFFER_MARGIN = 67;

export function makePiece(context: Context, shape: Shape, byteLength: number): Piece {
  return shape.form === 'region' || shape.form === 'subregion'
    ? allocated(context, shape, byteLength)
    : ordinary(context, shape, byteLength);
}

function allocated(context: Context, { form, kind }: Shape, byteLength: number): Piece {
  const margin = form === 'region' ? 0 : REGION_MARGIN;
  const whole = context.allocate(byteLength + 2 * margin, { memory: kind });
  return {
    data: form === 'region' ? whole : whole.subregion(margin, byteLength),
    margin,
    async read() {
      const bytes = new Uint8Array(whole.byteLength);
      if (kind === 'host') bytes.set(whole.bytes);
      else await whole.read(bytes);
      return bytes;
    },
    write: async (bytes) => (kind === 'host' ? whole.bytes.set(bytes) : whole.write(bytes)),
    free: () => whole.free(),
  };
}

function ordinary(context: Context, { form }: Shape, byteLength: number): Piece {
  const margin = form === 'registered' ? REGION_MARGIN : BUFFER_MARGIN;
  const Backing = form === 'shared' ? SharedArrayBuffer : ArrayBuffer;
  const whole = new Uint8Array(new Backing(byteLength + 2 * margin));
  const view = whole.subarray(margin, margin + byteLength);
  const region = form === 'registered' ? context.register(view) : undefined;
  return {
    data: region ?? view,
    margin,
    read: () => Promise.resolve(whole.slice()),
    write(bytes) {
      whole.set(bytes);
      return Promise.resolve();
    },
    free: async () => region?.free(),
  };
}
