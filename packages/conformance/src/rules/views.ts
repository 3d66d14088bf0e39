import { sameBytes } from '../bytes/assertions.js';
import { seeded } from '../bytes/seeded.js';
import { regions } from '../bytes/shapes.js';
import { withPromise } from '../harness/rule.js';

type View = (buffer: ArrayBuffer, offset: number, byteLength: number) => ArrayBufferView;

const typed = [
  ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array],
].map((Type): [string, View] => [
  Type.name,
  (buffer, offset, byteLength) => new Type(buffer, offset, byteLength / Type.BYTES_PER_ELEMENT),
]);

const types = new Map<string, View>([
  ...typed,
  ['DataView', (...range) => new DataView(...range)],
  ['Buffer', (...range) => Buffer.from(...range)],
]);

const MARGIN = 24;

const cases = [...types.keys()].flatMap((type, i) =>
  [8, 40, 8200].map((size) => ({ type, size, seed: i + size })),
);

/** A view in the middle of a buffer, and an assertion about the whole of that buffer. */
function viewOn(type: string, bytes: Uint8Array) {
  const framed = (inner: Uint8Array): Uint8Array<ArrayBuffer> => {
    const whole = new Uint8Array(inner.length + 2 * MARGIN).fill(0xa5);
    whole.set(inner, MARGIN);
    return whole;
  };
  const whole = framed(bytes);
  return {
    view: types.get(type)!(whole.buffer, MARGIN, bytes.length),
    holds: (expected: Uint8Array) => sameBytes(whole, framed(expected), `the ${type}`, MARGIN),
  };
}

export const views = withPromise('A source or target is any view, and its bytes move unchanged.', [
  {
    name: 'put and get take every type of view',
    async origin(side) {
      for (const { type, size, seed } of regions(side.kinds).flatMap(() => cases)) {
        side.begin(`${type} of ${size} bytes`);
        const remote = await side.take();
        const target = viewOn(type, new Uint8Array(size));
        await remote.get(target.view, 1);
        target.holds(seeded(0, size + 2).subarray(1, -1));
        await remote.put(viewOn(type, seeded(seed, size)).view, 1);
        await side.peer.flush();
        await side.meet();
      }
    },
    async target(side) {
      for (const shape of regions(side.kinds)) {
        for (const { size, seed } of cases) {
          const expected = seeded(0, size + 2);
          const { patch } = await side.offer(shape, expected);
          expected.set(seeded(seed, size), 1);
          await side.meet();
          await patch.holds(expected, `the ${shape.kind} region`);
          await patch.free();
        }
      }
    },
  },
  {
    name: 'send and receive take every type of view',
    async origin({ peer }) {
      for (const { type, size, seed } of cases)
        await peer.send(viewOn(type, seeded(seed, size)).view);
    },
    async target(side) {
      for (const { type, size, seed } of side.each(cases)) {
        const target = viewOn(type, new Uint8Array(size));
        const { data } = await side.peer.receive({ into: target.view });
        target.holds(seeded(seed, size));
        sameBytes(data, seeded(seed, size), "the message's data");
      }
    },
  },
]);
