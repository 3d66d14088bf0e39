import { randomBytes } from 'node:crypto';
import test from 'ava';
import fc from 'fast-check';
import { Buffers } from '../dist/buffers.js';
import { FrameReader } from '../dist/frame-reader.js';
import { HEADER_BYTES, writeHeader } from '../dist/frame.js';

const SKIP = 20;
const noise = randomBytes(400_000);

function frame(type, length) {
  const header = Buffer.alloc(HEADER_BYTES);
  writeHeader(header, 0, type, 0, length);
  return Buffer.concat([header, noise.subarray(0, length)]);
}

/** Offers a landing to packets of type 1. `packets` has each one's bytes, however they came. */
function landingReader() {
  const rig = { packets: [], ends: [], places: [] };
  const link = {
    deliver: (_type, _word, bytes, at, length) =>
      rig.packets.push(Buffer.from(bytes.subarray(at, at + length))),
    land(type, _word, head, length) {
      if (type !== 1) return undefined;
      const [start, place] = [Buffer.from(head.subarray(0, SKIP)), Buffer.alloc(length - SKIP)];
      rig.places.push(place);
      const end = (whole) => {
        rig.ends.push(whole);
        if (whole) rig.packets.push(Buffer.concat([start, place]));
      };
      return { skip: SKIP, from: (offset) => place.subarray(offset), end };
    },
  };
  const reader = (rig.reader = new FrameReader(link, new Buffers()));
  /** Gives how many bytes were read straight into a landing. */
  rig.feed = (stream, cuts = [Infinity]) => {
    let direct = 0;
    for (let at = 0, i = 0; at < stream.length; i++) {
      const space = reader.space();
      const cut = i < 300 ? cuts[i % cuts.length] : Infinity;
      const count = stream.copy(space, 0, at, Math.min(stream.length, at + cut));
      if (space.buffer === rig.places.at(-1)?.buffer) direct += count;
      reader.read(space, count);
      at += count;
    }
    return direct;
  };
  return rig;
}

test('packets arrive whole and in order, landed or not, however the reads are cut', (t) => {
  const sizes = fc.oneof(
    fc.nat(90),
    fc.integer({ min: 65_500, max: 65_560 }),
    fc.nat(noise.length),
  );
  const packets = fc.array(fc.tuple(fc.constantFrom(1, 1, 2), sizes), { maxLength: 6 });
  const cuts = fc.array(
    sizes.map((size) => size + 1),
    { minLength: 1 },
  );
  let landed = 0;
  const property = fc.property(packets, cuts, (list, reads) => {
    const rig = landingReader();
    rig.feed(Buffer.concat(list.map(([type, size]) => frame(type, size))), reads);
    landed += rig.ends.length;
    return (
      rig.packets.length === list.length &&
      list.every(([, size], i) => rig.packets[i].equals(noise.subarray(0, size)))
    );
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  t.true(landed > 0);
});

test('in a run of large packets, nearly every byte is read straight into its place', (t) => {
  const stream = Buffer.concat(Array(10).fill(frame(1, noise.length)));
  t.true(landingReader().feed(stream) > 0.97 * stream.length);
});

test('stopping midway ends the landing once, and nothing more is written to it', (t) => {
  const rig = landingReader();
  const stream = frame(1, noise.length);
  rig.feed(stream.subarray(0, 100_000));
  t.true(rig.reader.borrowing);
  rig.reader.stop();
  rig.reader.stop();
  rig.feed(stream.subarray(100_000));
  t.deepEqual(rig.ends, [false]);
  t.false(rig.places[0].subarray(100_000).some(Boolean));
});
