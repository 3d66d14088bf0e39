import { BYTES, native, socketName } from './stage.js';

const detach = (buffer) => structuredClone(buffer, { transfer: [buffer] });

function changed(made, change) {
  change(made);
  return made;
}

const numbers = [-1, -0, 0.5, 1, 3, 255, BYTES - 1, BYTES + 1, NaN, Infinity, -Infinity];
const edges = [2 ** 31, 2 ** 32, 2 ** 53, 2 ** 64].flatMap((edge) => [edge - 1, edge]);
const bigints = [-1n, 0n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 64n];
const others = [undefined, null, true, Symbol('junk'), {}, [], [undefined], () => {}];
const handles = `segment mapping window lifeline server socket watcher device gpuMemory pinned
  reserved queue kernel tensor ${native.fabricVersion ? 'offer fabric' : ''}`;

/** Each makes one wrong value. No string names a socket that this process did not make. */
export const junk = [
  ...[...numbers, ...edges, ...bigints, ...others].map((value) => () => value),
  ...handles.match(/\w+/g).map((name) => (stage) => stage[name]),
  () => '',
  socketName,
  () => 'x'.repeat(BYTES),
  () => Array(2 ** 32 - 1),
  () => new Uint8Array(0),
  () => new Uint8Array(BYTES).fill(255).subarray(1),
  () => new Uint8Array(49).subarray(1),
  () => Uint32Array.of(0, 2 ** 32 - 1),
  () => Float64Array.of(NaN, 0, 8, 0, 0, 2 ** 63),
  () => new DataView(new SharedArrayBuffer(20)),
  () => new ArrayBuffer(8),
  () => new Proxy(new Uint8Array(8), {}),
  () => changed(new Uint8Array(BYTES), ({ buffer }) => detach(buffer)),
  () => {
    const view = new Uint32Array(new ArrayBuffer(BYTES, { maxByteLength: BYTES }), 8192, 2);
    return changed(view, ({ buffer }) => buffer.resize(0));
  },
  () => changed(native.createSegment(8), native.release),
  (stage) => changed(new Uint8Array(stage.window), ({ buffer }) => native.closeWindow(buffer)),
];

/** The same list, but reading its last item runs `meddle` in the middle of the native call. */
export function meddling(list, meddle) {
  const get = () => (meddle(), list.at(-1));
  return Object.defineProperty([...list], list.length - 1, { get });
}

export function destroy(value) {
  try {
    if (ArrayBuffer.isView(value)) detach(value.buffer);
    else native.release(value);
  } catch {
    // It is neither a view nor a handle.
  }
}
