// Parsers alone: nothing that they give is dialled, mapped or opened.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import test from 'ava';
import fc from 'fast-check';
import { HawserError } from 'hawser';
import * as capabilities from '../../../core/dist/control/credentials.js';
import { FrameSocket } from '../../../core/dist/control/frames.js';
import * as requests from '../../../core/dist/channel/requests.js';
import { decodeEnvelope, encodeEnvelope } from '../../../core/dist/messages/envelope.js';
import { edits, forAll, graft, grafts, mangle, word } from '../../../core/test/fuzzing.js';
import { readKey } from '../../../provider-cuda-ipc/dist/key.js';
import { readAddress } from '../../../fabric/dist/address.js';
import { RingReader, RingWriter } from '../../../provider-shm/dist/ring.js';
import { checkAddress } from '../../../provider-tcp/dist/address.js';
import { Buffers } from '../../../provider-tcp/dist/buffers.js';
import { FrameReader } from '../../../provider-tcp/dist/frame-reader.js';
import { frame, step } from './caller.js';

const ID = 'ab'.repeat(16);
const isSize = (value) => Number.isSafeInteger(value) && value >= 0;
const mangled = (bytes) => edits.map((changes) => mangle(bytes, changes));
const grafted = (value) => grafts.map((change) => graft(value, change));

/** With a right checksum, which would otherwise stop every change at the door. */
function sealed(sort, body) {
  const text = `hawser-${sort}.1.${Buffer.from(body).toString('base64url')}`;
  return `${text}.${createHash('sha256').update(text).digest('hex').slice(0, 8)}`;
}

/** Some inputs must be refused, each with a HawserError, and the rest must give something sound. */
function survives(name, inputs, parse, isSound) {
  test(`${name} is either sound or refused`, async (t) => {
    const seen = new Set();
    await forAll(1000, inputs, (input) => {
      let parsed;
      try {
        parsed = parse(input);
      } catch (error) {
        assert(error instanceof HawserError, error);
        return seen.add('refused');
      }
      assert(isSound(parsed));
      return seen.add('taken');
    });
    t.is(seen.size, 2);
  });
}

const address = { secret: ID, incarnation: ID, path: '/s', hosts: [['192.0.2.1', 7000]] };
survives(
  'an address',
  fc.oneof(
    mangled(JSON.stringify(address)),
    grafted(address).map((fields) => JSON.stringify(fields ?? null)),
  ),
  (body) => capabilities.decodeAddress(sealed('address', body)),
  ({ hosts, path }) =>
    hosts.every(([host, port]) => host !== '' && port > 0 && port < 65536) &&
    (path === undefined || path.startsWith('/')),
);

survives(
  'a key',
  mangled(Buffer.alloc(32, 7)),
  (body) => capabilities.decodeKey(sealed('key', body)),
  ({ incarnation, secret }) => [incarnation, secret].every(capabilities.isId),
);

survives(
  'an envelope',
  mangled(encodeEnvelope({ id: 1, protocol: 'long-cts', byteLength: 99, inline: 9, source: 'a' })),
  decodeEnvelope,
  ({ byteLength, inline }) => isSize(byteLength) && inline <= byteLength,
);

survives(
  'an extent',
  mangled(requests.encodeExtent(2, { pieceBytes: 8, offset: 8, pages: Uint32Array.of(1, 5) })),
  requests.decodeExtent,
  ({ offset, pieceBytes, pages = [0], end }) =>
    isSize(offset) && pieceBytes > 0 && pages.every((n) => offset + (n + 1) * pieceBytes <= end),
);

survives(
  'an atomic',
  mangled(requests.encodeAtomic(2, 8, { name: 'exchange', value: 1n, expected: 0n })),
  requests.decodeAtomic,
  ({ name, value, expected }) => typeof name === 'string' && typeof value === typeof expected,
);

survives(
  'a CUDA key',
  grafted({ id: 1, uuid: ID, base: 'f0', size: 64, sort: 'ipc', offset: 8, process: 'p' }),
  (details) => readKey(details, 16),
  ({ offset, size }) => isSize(offset) && isSize(size) && offset + 16 <= size,
);

survives(
  'an EFA address',
  grafted({ fabric: 'efa', name: ID.slice(8), rails: [ID, ID], home: 1, subnets: ['a', null] }),
  (details) =>
    readAddress(details, {
      traits: { name: 'efa' },
      profile: {},
      home: { address: Buffer.alloc(16) },
    }),
  ({ rails, home }) => rails[home].address.length === 16,
);

survives(
  'a TCP address',
  grafted({ port: 7000, namespace: 'net' }),
  (details) => checkAddress({ details }, { namespace: 'net' }),
  ({ port = 1 }) => isSize(port) && port > 0 && port < 65536,
);

/** Gives what a reader makes of a stream, which must not depend on how that is cut up. */
function splitting(name, stream, start) {
  const read = (bytes, size) => {
    const found = [];
    const take = start(found);
    for (let at = 0; at < bytes.length; at += size) take(bytes.subarray(at, at + size));
    return found;
  };
  survives(
    name,
    fc.tuple(mangled(stream), fc.integer({ min: 1, max: 20 })),
    ([bytes, size]) => {
      const [whole, pieces] = [read(bytes, Infinity), read(bytes, size)];
      assert.deepEqual(pieces, whole);
      return whole;
    },
    (found) => found.length <= stream.length / 8 + 6,
  );
}

const buffers = new Buffers();
const refuse = (error) => {
  throw error;
};

splitting('a control stream', Buffer.concat([frame(5, 'abc'), step({}), frame(4, '')]), (found) => {
  const frames = new FrameSocket({ start() {} });
  frames.trusted = true;
  frames.reader = { frame: ({ type, payload }) => found.push([type, ...payload]), broken: refuse };
  return (bytes) => frames.data(bytes);
});

splitting('a TCP stream', Buffer.from('030000010700000061626300000002ffffffff', 'hex'), (found) => {
  const deliver = (type, word, bytes, at, length) =>
    found.push([type, word, ...bytes.subarray(at, at + length)]);
  const reader = new FrameReader({ deliver, land() {}, fail: refuse }, buffers);
  return (bytes) => reader.read(bytes, bytes.length);
});

survives(
  'a ring',
  fc.array(fc.tuple(fc.oneof(fc.constant(0), fc.integer({ min: 32, max: 64 })), word)),
  (stores) => {
    const [bytes, extents] = [new Uint8Array(4096), []];
    const deliver = (_type, _word, _bytes, at, length) => extents.push([at, at + length]);
    const [writer, reader] = [new RingWriter(bytes), new RingReader(bytes, { deliver, wake() {} })];
    for (const [at, value] of stores) {
      writer.write(1, 0, new Uint8Array(value % 512));
      new Uint32Array(bytes.buffer)[at] = value;
      if (at % 2 === 0) reader.read();
      else reader.readIf(1, undefined);
    }
    return extents;
  },
  (extents) => extents.every(([start, end]) => start >= 128 && end <= 4096),
);
