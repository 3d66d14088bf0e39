// A peer that has proved the secret, and then writes what no Hawser would.
import test from 'ava';
import fc from 'fast-check';
import { Context } from '../../../core/dist/api/context.js';
import { Peer } from '../../../core/dist/api/peer.js';
import { decodeAddress } from '../../../core/dist/control/credentials.js';
import { encodeExtent } from '../../../core/dist/channel/requests.js';
import { encodeEnvelope } from '../../../core/dist/messages/envelope.js';
import { Packet } from '../../../core/dist/channel/packets.js';
import { runs, seed } from '../../../core/test/fuzzing.js';
import { code, opened, pair, warnings } from '../api/pair.js';
import { frame } from './caller.js';

const raw = (bytes) => (connection) => connection.link.frames.socket.write(bytes);
const packet = (type, bytes) => (connection) => connection.channels.packets.post(type, 1, bytes);
const envelope = (fields) =>
  packet(Packet.envelope, encodeEnvelope({ id: 1, inline: 0, source: '', ...fields }));
const extent = (fields) => encodeExtent(2, { count: 1, pieceBytes: 8, offset: 0, ...fields });

const misdeeds = {
  'a frame announced as over 1 MiB': raw(frame(2, '', (1 << 20) + 1)),
  'a frame of an unknown type': raw(frame(99, '')),
  'JSON nested half a million deep': raw(frame(2, '['.repeat(5e5) + ']'.repeat(5e5))),
  'an unknown call': ({ link }) => link.calls.notify('__proto__', {}),
  'an answer to no call': raw(frame(3, '{"id":7}')),
  'steps after the set-up': raw(Buffer.concat(Array(5).fill(frame(1, '{}')))),
  'a message beyond its credit': envelope({
    protocol: 'medium',
    inline: 2 ** 32 - 1,
    byteLength: 2 ** 32 - 1,
  }),
  'a message on no transport': envelope({ protocol: 'long-cts', byteLength: 8, source: 'none' }),
  'a get of 4 GiB': packet(Packet.get, extent({ pieceBytes: 2 ** 32 - 1 })),
  'a get of 4 billion pages': packet(Packet.get, extent().fill(255, 16)),
  'a put that is shorter than it says': packet(Packet.put, extent()),
};

async function scene(t, transports) {
  const { user, owner, peer: bystander, back } = await pair(t, { transports });
  return {
    user,
    owner,
    meet: () => Promise.all([user.connect(owner.address), owner.accept()]),
    async carriesOn() {
      await bystander.send(Buffer.from('still here'));
      t.is((await back.receive()).data.toString(), 'still here');
    },
  };
}

for (const transports of ['shm', 'tcp']) {
  test(`${transports}: each breach of the protocol closes that peer alone`, async (t) => {
    const { meet, carriesOn } = await scene(t, transports);
    for (const [name, commit] of Object.entries(misdeeds)) {
      const [rogue, seen] = await meet();
      commit(Peer.connectionOf(rogue));
      await t.throwsAsync(seen.receive(), code('PROTOCOL'), name);
      t.like(await seen.closed, code('PROTOCOL'), name);
      t.like(await rogue.closed, code('PEER_LOST'), name);
    }
    await carriesOn();
  });
}

test('a ring full of noise closes that peer alone', async (t) => {
  warnings(t);
  const { meet, carriesOn } = await scene(t, 'shm');
  const noises = fc.noBias(fc.uint8Array({ minLength: 61, maxLength: 61, min: 1 }));
  for (const noise of fc.sample(noises, { seed, numRuns: runs(30) })) {
    const [rogue, seen] = await meet();
    const { endpoint, peerLink } = Peer.connectionOf(rogue).channels.main;
    const { buffer, byteOffset, length } = endpoint.writer.bytes;
    Buffer.from(buffer, byteOffset, length).fill(noise);
    peerLink.wake();
    t.like(await seen.closed, code('PROTOCOL'));
  }
  await carriesOn();
});

test("a peer's error is cut to 4,096 characters", async (t) => {
  const { peer, back } = await pair(t);
  const error = { code: 'HAWSER_CLOSED', message: 'x'.repeat(1e6) };
  Peer.connectionOf(peer).link.calls.notify('goodbye', { error });
  t.is((await back.closed).cause.message.length, 4096);
});

test('a listener refuses a name that is too long, whatever the dialler checks', async (t) => {
  const [owner, user] = [await opened(t), await opened(t)];
  const { signal } = new AbortController();
  const address = decodeAddress(owner.address);
  const dial = (length) =>
    Context.receptionOf(user).establish(
      address,
      'x'.repeat(length),
      false,
      { onAnswer() {} },
      signal,
    );
  await t.throwsAsync(dial(1025));
  await dial(1024);
  t.is((await owner.accept()).name.length, 1024);
});
