// Node loads a model's weights into GPU memory once, and two PyTorch processes run on that one copy.
// Then Node gathers the scattered pages of their KV caches. With `--memory host` it needs no GPU.
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { open, type Peer } from 'hawser';
import { runPython } from '../python.js';
import { loadWeights } from './safetensors.js';

interface Report {
  readonly version: string;
  readonly expandable: boolean;
  readonly ownBytes: number;
  readonly answer: number[];
  readonly cacheKey: string;
  /** Where in the cache each page of the sequence lies. */
  readonly table: number[];
  readonly pageBytes: number;
  /** Of those pages, in order. */
  readonly digest: string;
}

const ALLOCATORS = ['expandable_segments:False', 'expandable_segments:True'];
/** Answers are of the order of 1, and computed with 8 bits of precision. */
const TOLERANCE = 0.05;

const mib = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

function check(right: boolean, line: string): void {
  console.log(`  ${line}: ${right ? 'right' : 'WRONG'}`);
  if (!right) process.exitCode = 1;
}

async function gather(peer: Peer, { cacheKey, table, pageBytes, digest }: Report): Promise<void> {
  const cache = await peer.attach(cacheKey);
  const pages = context.allocate(table.length * pageBytes, { memory });
  await cache.getPages(pages, {
    pageBytes,
    from: Uint32Array.from(table),
    to: Uint32Array.from(table.keys()),
  });
  const copy = Buffer.alloc(pages.byteLength);
  await pages.read(copy);
  check(
    createHash('sha256').update(copy).digest('hex') === digest,
    `${table.length} pages gathered from a cache of ${mib(cache.byteLength)}, by ${cache.transport}`,
  );
}

const { memory } = parseArgs({ options: { memory: { type: 'string', default: 'cuda:0' } } }).values;
const context = await open();
try {
  await context.allocate(1, { memory }).free();
} catch (error) {
  console.error(`${(error as Error).message}\nWithout a GPU, pass --memory host.`);
  process.exit(1);
}
const folder = mkdtempSync(join(tmpdir(), 'hawser-weights-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

const workers = ALLOCATORS.map((PYTORCH_CUDA_ALLOC_CONF) =>
  runPython('gpu-weights/worker.py', [], {
    OWNER_ADDRESS: context.address,
    PYTORCH_CUDA_ALLOC_CONF,
  }),
);
const device = memory === 'host' ? 'cpu' : memory;
await runPython('gpu-weights/prepare.py', [folder, device, String(workers.length)]);
const answers = JSON.parse(readFileSync(join(folder, 'answers.json'), 'utf8')) as number[][];

const { region, tensors } = await loadWeights(context, join(folder, 'model.safetensors'), memory);
console.log(`${Object.keys(tensors).length} tensors, ${mib(region.byteLength)}, are in ${memory}.`);

const peers = await Promise.all(workers.map(() => context.accept()));
for (const [prompt, peer] of peers.entries()) {
  await peer.send(Buffer.from(JSON.stringify({ key: region.export(), tensors, prompt })));
}
for (const [prompt, peer] of peers.entries()) {
  const report = JSON.parse((await peer.receive()).data.toString()) as Report;
  const { version, expandable, ownBytes, answer } = report;
  const error = Math.max(...answers[prompt]!.map((value, i) => Math.abs(value - answer[i]!)));
  console.log(`Worker ${prompt}, PyTorch ${version}${expandable ? ', expandable segments' : ''}`);
  check(ownBytes === 0, `${ownBytes} bytes of weights of its own`);
  check(error < TOLERANCE, `its answer is within ${error} of a private copy's`);
  await gather(peer, report);
}
await context.close();
await Promise.all(workers);
