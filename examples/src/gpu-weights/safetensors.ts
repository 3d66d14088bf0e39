// A safetensors file is the length of its header (u64), the header in JSON, and the tensors' bytes.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { Context, Region } from 'hawser';

const LENGTH_BYTES = 8;

export interface Weights {
  readonly region: Region;
  /** By name: each one's dtype, shape and data_offsets, which count from the region's start. */
  readonly tensors: Record<string, unknown>;
}

export async function loadWeights(
  context: Context,
  file: string,
  memory: string,
): Promise<Weights> {
  const read = (start: number, end: number) =>
    buffer(createReadStream(file, { start, end: end - 1 }));
  const start = LENGTH_BYTES + Number((await read(0, LENGTH_BYTES)).readBigUInt64LE());
  const tensors = JSON.parse((await read(LENGTH_BYTES, start)).toString()) as Weights['tensors'];
  delete tensors.__metadata__;

  const region = context.allocate((await stat(file)).size - start, { memory });
  let offset = 0;
  for await (const chunk of createReadStream(file, { start, highWaterMark: 16 << 20 })) {
    await region.write(chunk as Buffer, offset);
    offset += (chunk as Buffer).length;
  }
  return { region, tensors };
}
