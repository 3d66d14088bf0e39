// Plays another CUDA library in this process, such as PyTorch, straight on the driver.
import { createRequire } from 'node:module';

const call = createRequire(import.meta.url)('../../../native/test/fakes/build/cuda/caller.node');
const CHUNK_BYTES = 2 << 20;

export function cu(name, ...values) {
  const result = call(name, ...values.map((v) => (typeof v === 'number' ? BigInt(v) : v)));
  if (result !== 0) throw new Error(`${name} gave ${result}`);
}

/** For a function whose first parameter is its result. */
export function made(name, ...values) {
  const out = Buffer.alloc(8);
  cu(name, out, ...values);
  return out.readBigUInt64LE();
}

const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
const properties = (shared) => Buffer.concat([ints(1, shared ? 1 : 0, 1, 0), Buffer.alloc(96)]);

let started = false;

/** Makes cuda:0's context current for good, as the CUDA runtime does. */
export function start() {
  if (started) return;
  started = true;
  cu('cuInit', 0);
  cu('cuCtxPushCurrent_v2', made('cuDevicePrimaryCtxRetain', 0));
}

function chunks(bytes, shared) {
  const base = made('cuMemAddressReserve', bytes, 0, 0, 0);
  for (let at = 0; at < bytes; at += CHUNK_BYTES) {
    const chunk = made('cuMemCreate', CHUNK_BYTES, properties(shared), 0);
    cu('cuMemMap', base + BigInt(at), CHUNK_BYTES, 0, chunk, 0);
    cu('cuMemRelease', chunk);
  }
  cu('cuMemSetAccess', base, bytes, ints(1, 0, 3), 1);
  return base;
}

function onStream(allocate) {
  const stream = made('cuStreamCreate', 1);
  const address = allocate(stream);
  cu('cuStreamSynchronize', stream);
  return address;
}

const allocators = {
  plain: (bytes) => made('cuMemAlloc_v2', bytes),
  managed: (bytes) => made('cuMemAllocManaged', bytes, 1),
  pinned: (bytes) => made('cuMemHostAlloc', bytes, 3),
  vmm: (bytes) => chunks(bytes, true),
  'private vmm': (bytes) => chunks(bytes, false),
  'default pool': (bytes) => onStream((stream) => made('cuMemAllocAsync', bytes, stream)),
  pool: (bytes) =>
    onStream((stream) =>
      made('cuMemAllocFromPoolAsync', bytes, made('cuMemPoolCreate', properties(true)), stream),
    ),
};

export function allocate(sort, bytes) {
  start();
  return allocators[sort](bytes);
}

export function freeBytes() {
  start();
  return Number(made('cuMemGetInfo_v2', Buffer.alloc(8)));
}

/** Queues a fill of device memory, which stays held back until `open` is called. */
export function gatedFill(address, value, bytes) {
  const gate = allocate('pinned', 4);
  const set = (word) => call('memcpy', gate, ints(word), 4n);
  const [stream, event] = [made('cuStreamCreate', 1), made('cuEventCreate', 2)];
  set(0);
  cu('cuMemsetD8Async', address, 0, bytes, stream);
  cu('cuStreamSynchronize', stream);
  cu('cuStreamWaitValue32_v2', stream, gate, 1, 0);
  cu('cuMemsetD8Async', address, value, bytes, stream);
  cu('cuEventRecord', event, stream);
  return { stream, event, open: () => set(1) };
}
