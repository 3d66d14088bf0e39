import { lstatSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { listenAtPath } from '../../../core/dist/control/socket-file.js';
import { nodeSockets } from '../../../core/dist/provider/node-sockets.js';
import { edits, mangle, runs, seed } from '../../../core/test/fuzzing.js';
import { Segment } from '../../../native/dist/index.js';
import { unixSockets } from '../../../native/dist/unix-sockets.js';
import { code, folder, opened } from '../api/pair.js';
import { admitsOnly, call, doors, frame, PREAMBLE, relay, SECRET, step } from './caller.js';

const hello = step({ hawser: 1, incarnation: 'a'.repeat(32), nonce: 'b'.repeat(32) });
const elsewhere = (t, place) =>
  place.path ? { path: join(folder(t), 'relay') } : { ...place, port: 0 };

for (const [name, door] of Object.entries(doors)) {
  async function scene(t) {
    const [owner, user] = [await opened(t), await opened(t, { transports: 'shm' })];
    return { owner, user, ...(await door(t, owner)) };
  }

  test(`${name}: a recorded handshake gets no proof, as it was or mangled`, async (t) => {
    const { owner, user, place, opening } = await scene(t);
    const tap = await relay(t, elsewhere(t, place), place);
    // The tap loses descriptors, so on a Unix socket the set-up fails after the proof.
    await user.connect(tap.place, { secret: SECRET }).then(
      () => owner.accept(),
      () => {},
    );
    const said = Buffer.concat(tap.said);
    // At a port it is replayed as a link with no watch connection, so without the ticket for that.
    const start = opening.length > 0 ? opening.length + 32 : 0;
    const end = said.indexOf('"}', said.indexOf('"proof"')) + 2;
    const recorded = Buffer.concat([opening, said.subarray(start, end)]);
    t.regex(recorded.toString(), /"nonce".*"proof":"\w{64}"\}$/s);
    t.false(said.includes(SECRET) || said.includes(Buffer.from(SECRET).toString('hex')));
    t.regex((await (await call(t, place, recorded)).heard).toString(), /"nonce".*\{\}$/s);
    for (const changes of fc.sample(edits, { seed, numRuns: runs(200) })) {
      const { socket, heard } = await call(t, place, mangle(recorded, changes));
      socket.end();
      t.false((await heard).includes('proof'));
    }
    await admitsOnly(t, owner, user, place);
  });

  test(`${name}: a stranger that oversteps is dropped without waiting for more`, async (t) => {
    const { owner, user, place, opening } = await scene(t);
    for (const bytes of [
      frame(1, '', 513),
      frame(1, '', 2 ** 32 - 1),
      frame(2, JSON.stringify({ id: 1, name: 'attach', details: { id: 1, secret: '' } })),
      frame(5, Buffer.from([0, 0, 0, 0, 1, 0, 0, 0, 7])),
      Buffer.concat([hello, step({ proof: '' }), step({ name: 'stranger' })]),
      Buffer.concat(Array(10).fill(hello)),
    ]) {
      const { heard } = await call(t, place, Buffer.concat([opening, bytes]));
      t.false((await heard).includes('proof'));
    }
    await admitsOnly(t, owner, user, place);
  });

  test(`${name}: beyond 512 strangers the oldest go, and a peer still gets in`, async (t) => {
    const { owner, user, place, opening } = await scene(t);
    const callers = [];
    while (callers.length < 600) {
      callers.push(await call(t, place, Buffer.concat([opening, hello])));
    }
    await admitsOnly(t, owner, user, place);
    await Promise.all(callers.slice(0, 88).map(({ heard }) => heard));
    t.false(callers.slice(100).some(({ socket }) => socket.destroyed));
  });
}

test('a proof made on a Unix socket is worthless at a port', async (t) => {
  const [owner, user] = [await opened(t), await opened(t)];
  const { place } = await doors.port(t, owner);
  const tap = await relay(t, { path: join(folder(t), 'relay') }, place, PREAMBLE);
  await t.throwsAsync(user.connect(tap.place, { secret: SECRET }), code('ACCESS_DENIED'));
});

test("a stranger cannot park descriptors in the listener's table", async (t) => {
  const { place } = await doors.path(t, await opened(t));
  const [socket, segment] = [await unixSockets.connect(place.path), Segment.create(8)];
  t.teardown(() => [socket.destroy(), segment.free()]);
  const ended = new Promise((end) => socket.start({ data() {}, drain() {}, end }));
  socket.write(hello.subarray(0, 1), Array(200).fill(segment.descriptor));
  t.timeout(30_000, 'the lobby waited for the rest');
  await t.notThrowsAsync(ended);
});

for (const [name, sockets] of Object.entries({ addon: unixSockets, 'node:net': nodeSockets })) {
  test(`${name}: a private socket file is never open to others, even at the longest path`, async (t) => {
    const base = folder(t);
    const deep = join(base, 'x'.repeat(104 - base.length));
    mkdirSync(deep);
    for (const path of [join(folder(t), 's'), join(deep, 's')]) {
      const listen = async (bound, accept) => {
        const server = await sockets.listen(bound, accept);
        t.is(dirname(realpathSync(dirname(bound))), realpathSync(dirname(path)));
        t.is(lstatSync(`${dirname(bound)}/`).mode & 0o777, 0o700);
        return server;
      };
      const server = await listenAtPath({ ...sockets, listen }, path, true, (s) => s.destroy());
      t.is(lstatSync(path).mode & 0o777, 0o600);
      (await sockets.connect(path)).destroy();
      server.close();
      t.deepEqual(readdirSync(dirname(path)), []);
    }
  });
}
