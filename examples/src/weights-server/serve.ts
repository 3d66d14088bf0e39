// A safetensors file is the length of its header (u64), the header in JSON, and the tensors' bytes.
import type { Context } from 'hawser';

/** Publishes each tensor under its name, and the header under one that no tensor may have. */
export async function serveWeights(context: Context, path: string): Promise<void> {
  const file = await context.mapFile(path);
  const header = file.subregion(8, Number(file.view(BigUint64Array, 0, 1)[0]));
  const tensors = JSON.parse(Buffer.from(header.bytes).toString()) as Record<
    string,
    { data_offsets: [number, number] }
  >;
  delete tensors.__metadata__;
  for (const [name, tensor] of Object.entries(tensors)) {
    const [start, end] = tensor.data_offsets;
    context.publish(name, file.subregion(8 + header.byteLength + start, end - start));
  }
  context.publish('__metadata__', header);
}
