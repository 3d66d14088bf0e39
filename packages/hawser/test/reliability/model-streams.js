// Commands for streams. Each is a request and a reply, and either side may give up on the way.
import assert from 'node:assert/strict';
import { finished } from 'node:stream/promises';
import { anySide, pick } from './model-lifetimes.js';
import { expectBytes, pattern } from './pattern.js';

const CHUNK_SIZES = [1, 150, 9000, 70_001, 300_000];
const FATES = ['whole', 'whole', 'request cut', 'refused', 'reply cut', 'reply unwanted'];

const chunksOf = (roll) =>
  Array.from({ length: 1 + roll(3) }, () => pattern(roll(1000), pick(CHUNK_SIZES, roll)));

/** Gives what came, and the error's code if it did not end whole. */
async function collect(stream) {
  const chunks = [];
  stream.on('data', (chunk) => chunks.push(chunk));
  const error = await finished(stream, { writable: false }).catch((cause) => cause);
  return { bytes: Buffer.concat(chunks), code: error?.code };
}

function expectRead({ bytes, code }, chunks, whole, what) {
  const expected = Buffer.concat(chunks);
  assert.equal(code, whole ? undefined : 'HAWSER_ABORTED', what);
  expectBytes(bytes, whole ? expected : expected.subarray(0, bytes.length), what);
}

function write(stream, chunks, whole) {
  for (const chunk of chunks) stream.write(chunk);
  if (whole) stream.end();
  else stream.destroy();
}

/** Writes a request now. The peer opens its stream for it in some later command. */
async function openStream(world, roll) {
  const side = await anySide(world, roll);
  // Each side of a connection asks on a tag of its own.
  const open = (peer) => peer.stream({ tag: 10 + side.from }).on('error', () => {});
  const [fate, request, reply] = [pick(FATES, roll), chunksOf(roll), chunksOf(roll)];
  const near = open(side.peer);
  const replied = collect(near);
  write(near, request, fate !== 'request cut');
  side.streams.push(async () => {
    const far = open(side.back.peer);
    if (fate === 'refused') {
      far.destroy();
      return expectRead(await replied, [], false, 'the reply to a refused request');
    }
    expectRead(await collect(far), request, fate !== 'request cut', 'a request');
    if (fate === 'request cut') return;
    if (fate === 'reply unwanted') near.destroy();
    write(far, reply, fate !== 'reply cut');
    if (fate !== 'reply unwanted') expectRead(await replied, reply, fate === 'whole', 'a reply');
    await finished(far).catch(() => assert.notEqual(fate, 'whole'));
  });
}

async function serveStream(world, roll) {
  const waiting = world.sides.filter(({ streams }) => streams.length > 0);
  await pick(waiting, roll)?.streams.shift()();
}

export const streams = { openStream, serveStream };
