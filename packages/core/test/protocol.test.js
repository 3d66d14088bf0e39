// The samples in docs/protocol.md. python/tests/test_protocol.py reads the same ones.
import crypto from 'node:crypto';
import { readFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import test from 'ava';
import { encodePreamble } from '../../provider-tcp/dist/preamble.js';
import { Calls } from '../dist/control/calls.js';
import * as capabilities from '../dist/control/credentials.js';
import { controlEndpoint } from '../dist/channel/control-transport.js';
import { FrameSocket } from '../dist/control/frames.js';
import { proveAsDialler, proveAsListener } from '../dist/control/handshake.js';
import { HawserError } from '../dist/errors.js';
import { encodeAtomic, encodeExtent } from '../dist/channel/requests.js';
import { encodeEnvelope } from '../dist/messages/envelope.js';
import { encodeError, Packet } from '../dist/channel/packets.js';

const bytesOf = (line) =>
  /^(\{|hawser)/.test(line) ? Buffer.from(line) : Buffer.from(line.replace(/#.*| /g, ''), 'hex');

const page = readFileSync(new URL('../../../docs/protocol.md', import.meta.url), 'utf8');
const samples = Object.fromEntries(
  [...page.matchAll(/```text sample=(\S+)\n(.*?)```/gs)].map(([, name, text]) => [
    name,
    Buffer.concat(text.split('\n').map(bytesOf)),
  ]),
);
const [dialler, listener, keySecret] = ['aa', 'bb', 'cc'].map((byte) => byte.repeat(16));
const secret = Buffer.from('open sesame');

function link(...incoming) {
  const written = [];
  const frames = new FrameSocket({ backlog: 0, start() {}, write: (bytes) => written.push(bytes) });
  for (const bytes of incoming) frames.data(bytes);
  return { frames, written };
}

test('addresses, keys and the preamble are as documented', (t) => {
  const address = { secret, incarnation: listener, path: undefined, hosts: [['192.0.2.1', 7000]] };
  const key = { incarnation: listener, secret: keySecret };
  t.is(capabilities.encodeAddress(address), String(samples.address));
  t.deepEqual(capabilities.decodeAddress(String(samples.address)), address);
  t.is(String(samples.address).split('.')[2], samples['address-body'].toString('base64url'));
  t.is(capabilities.encodeKey(key), String(samples.key));
  t.deepEqual(capabilities.decodeKey(String(samples.key)), key);
  t.deepEqual(encodePreamble({ purpose: 'control', tls: false }), samples.preamble);
});

test.serial('both sides of the proof are as documented', async (t) => {
  const { randomBytes } = crypto;
  const nonces = [0x11, 0x22];
  crypto.randomBytes = (length) => Buffer.alloc(length, nonces.shift());
  syncBuiltinESMExports();
  t.teardown(() => {
    crypto.randomBytes = randomBytes;
    syncBuiltinESMExports();
  });
  const from = (role) => [samples[`${role}-hello`], samples[`${role}-proof`]];
  const [dialling, listening] = [link(...from('listener')), link(...from('dialler'))];
  await proveAsDialler(dialling.frames, dialler, secret, listener);
  await proveAsListener(listening.frames, listener, () => [secret]);
  t.deepEqual([dialling.written, listening.written], [from('dialler'), from('listener')]);
});

test('another wire version is answered, and refused by name', async (t) => {
  const hello = samples['dialler-hello'].toString('latin1').replace('"hawser":1', '"hawser":2');
  const { frames, written } = link(Buffer.from(hello, 'latin1'));
  await t.throwsAsync(
    proveAsListener(frames, listener, () => [secret]),
    { code: 'HAWSER_PROTOCOL', message: /wire version 2, and this Hawser 1/ },
  );
  t.regex(String(written[0]), /"hawser":1/);
});

test('the terms and a call are as documented', async (t) => {
  const { frames, written } = link(samples.offers, samples.results);
  t.like((await frames.next()).raw, { window: 8 << 20, linkOnly: true });
  t.true((await frames.next()).fields('results').has('shm'));
  void new Calls(frames, () => {}).request('attach', { id: 3, secret: keySecret });
  t.deepEqual(written, [samples.attach]);
});

for (const [name, word, body] of [
  ['message', 7, Buffer.from('hello')],
  ['refusal', 9, encodeError(new HawserError('HAWSER_CLOSED', 'No'))],
  [
    'envelope',
    7,
    encodeEnvelope({ id: 1, inline: 0, byteLength: 5e9, protocol: 'long-cts', source: 'control' }),
  ],
  [
    'get',
    9,
    encodeExtent(6, { count: 2, pieceBytes: 4096, offset: 512, pages: Uint32Array.of(5, 1) }),
  ],
  ['atomic', 9, encodeAtomic(6, 16, { name: 'compareExchange', value: -1, expected: 2 })],
]) {
  test(`the ${name} packet is as documented`, (t) => {
    const { frames, written } = link();
    controlEndpoint(frames).send(Packet[name], word, body);
    t.deepEqual(written, [samples[name]]);
  });
}
