// Node keeps KV-cache pages in host memory for two PyTorch processes. Each offloads sequences from its
// GPU, restores the other's, and checks every byte. With `--memory host` it needs no GPU.
import { parseArgs } from 'node:util';
import { open, type Peer, type RemoteRegion } from 'hawser';
import { runPython } from '../python.js';
import { Store } from './store.js';

type Request =
  | { readonly ask: 'offload' | 'restore'; readonly name: string; readonly pages: number[] }
  | { readonly ask: 'judge'; readonly name: string; readonly right: boolean };

const LAYERS = 16;
const PAGE_BYTES = 32 << 10;
const SLOTS = 4096;
const ROUNDS = 3;
const ALLOCATORS = ['expandable_segments:False', 'expandable_segments:True'];

async function receive<T>(peer: Peer): Promise<T> {
  return JSON.parse((await peer.receive()).data.toString()) as T;
}

async function answer(peer: Peer, layers: readonly RemoteRegion[]): Promise<void> {
  const request = await receive<Request>(peer);
  if (request.ask === 'judge') {
    console.log(`  ${request.name} came back: ${request.right ? 'right' : 'WRONG'}`);
    if (!request.right) process.exitCode = 1;
    return;
  }
  const { ask, name, pages } = request;
  const start = performance.now();
  await store[ask](name, layers, Uint32Array.from(pages));
  await peer.flush();
  const bytes = LAYERS * pages.length * PAGE_BYTES;
  const rate = (bytes / (performance.now() - start) / 1e6).toFixed(1);
  console.log(`${ask} ${name}: ${bytes >> 20} MiB at ${rate} GB/s, by ${layers[0]!.transport}`);
  await peer.send(Buffer.from('done'));
}

const { memory } = parseArgs({ options: { memory: { type: 'string', default: 'cuda:0' } } }).values;
const context = await open();
try {
  await context.allocate(1, { memory }).free();
} catch (error) {
  console.error(`${(error as Error).message}\nWithout a GPU, pass --memory host.`);
  process.exit(1);
}
const store = new Store(context, LAYERS, PAGE_BYTES, SLOTS);

const device = memory === 'host' ? 'cpu' : memory;
const processes = ALLOCATORS.map((PYTORCH_CUDA_ALLOC_CONF, rank) =>
  runPython('kv-store/worker.py', [device, rank, ROUNDS, LAYERS, PAGE_BYTES].map(String), {
    STORE_ADDRESS: context.address,
    PYTORCH_CUDA_ALLOC_CONF,
  }),
);
const workers = await Promise.all(
  processes.map(async () => {
    const peer = await context.accept();
    const keys = await receive<string[]>(peer);
    return { peer, layers: await Promise.all(keys.map((key) => peer.attach(key))) };
  }),
);

// In each round, both workers offload, then both restore, and then both say what they found.
for (let step = 0; step < 3 * ROUNDS; step++) {
  for (const { peer, layers } of workers) await answer(peer, layers);
}
const { directBytes = 0, stagedBytes = 0 } = context.stats().transports['cuda-ipc']?.counters ?? {};
console.log(
  `Across the bus: ${directBytes >> 20} MiB in place, and ${stagedBytes >> 20} MiB staged.`,
);
await context.close();
await Promise.all(processes);
