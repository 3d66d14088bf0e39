// Serves a safetensors file from its own pages. Two Python processes map tensors of it by name, so the
// host has one copy. With no file given, it makes a small one.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { open } from 'hawser';
import { runPython } from '../python.js';
import { serveWeights } from './serve.js';

async function writeSample(path: string): Promise<string> {
  const values = Float32Array.from({ length: 257 * 256 }, (_, i) => Math.sin(i));
  const tensors = {
    'layer.bias': { dtype: 'F32', shape: [256], data_offsets: [0, 1024] },
    'layer.weight': { dtype: 'F32', shape: [256, 256], data_offsets: [1024, values.byteLength] },
  };
  const header = JSON.stringify(tensors).padEnd(256);
  const parts = [BigUint64Array.of(256n).buffer, values.buffer].map((part) => Buffer.from(part));
  await writeFile(path, [parts[0]!, header, parts[1]!]);
  return path;
}

const folder = await mkdtemp(join(tmpdir(), 'hawser-weights-'));
const path = process.argv[2] ?? (await writeSample(join(folder, 'sample.safetensors')));
const context = await open();
await serveWeights(context, path);

const env = { SERVER_ADDRESS: context.address };
await Promise.all([1, 2].map(() => runPython('weights-server/reader.py', [path], env)));
await context.close();
await rm(folder, { recursive: true });
