import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import test from 'ava';
import { code, pair } from './pair.js';
import { stall } from './stall.js';
import { codeOf, outlivesGrace, turns } from './waiting.js';

const LONG = 'x'.repeat(3 << 20);

const open = (peer) => peer.stream({ tag: 1 }).on('error', () => {});
const write = (stream, chunk) => new Promise((resolve) => stream.write(chunk, resolve));

/** Reads to the end, and leaves the other direction open. */
async function read(stream) {
  let all = '';
  await finished(
    stream.on('data', (chunk) => (all += chunk)),
    { writable: false },
  );
  return all;
}

/** A side asks with one stream, or writes with one and reads the reply with the next. */
async function ask(peer, question, split) {
  if (!split) return read(open(peer).end(question));
  await pipeline([question], open(peer));
  return text(open(peer));
}

async function answer(peer, split) {
  if (split) return pipeline([`answer to ${await text(open(peer))}`], open(peer));
  const stream = open(peer);
  await finished(stream.end(`answer to ${await read(stream)}`));
}

async function exchange(t, client, server, question, splits = [false, false]) {
  const [reply] = await Promise.all([ask(client, question, splits[0]), answer(server, splits[1])]);
  t.is(reply, `answer to ${question}`);
}

/** How far the first exchange has got when one side gives up. */
const stages = {
  'before anything': () => ({}),
  'while both wait to read': ({ client, server }) => void (client.resume(), server.resume()),
  'amid the request': ({ client }) => write(client, 'stale'),
  'amid a long request': ({ client }) => void client.write(LONG),
  async 'amid a request that is being read'({ client, server }) {
    client.write(LONG);
    client.write(LONG);
    await once(server, 'readable');
  },
  'with the request unread': ({ client }) => once(client.end('stale'), 'finish'),
  'while the reply is awaited': ({ client, server }) =>
    read((client.end('stale').resume(), server)),
  async 'amid the reply'({ client, server }) {
    await read((client.end('stale'), server));
    server.write('stale');
    await once(client, 'readable');
  },
  async 'amid a long reply'({ client, server }) {
    await read((client.end('stale'), server));
    server.write(LONG);
  },
  async 'with the reply unread'({ client, server }) {
    await read((client.end('stale'), server));
    await once(server.end('stale'), 'finish');
  },
};

const ways = {
  'an error': (stream) => stream.destroy(new Error('too slow')),
  'no error': (stream) => stream.destroy(),
};

/** What the other side does with its stream afterwards. */
const reactions = {
  'writes on': (stream) => stream.writable && stream.end('stale').resume(),
  'reads on': (stream) => stream.resume(),
  'gives up too': (stream) => stream.destroy(),
  'does nothing': () => {},
};

for (const transports of ['shm', 'tcp']) {
  for (const quitter of ['client', 'server']) {
    for (const [stage, reach] of Object.entries(stages)) {
      test(`${transports}: after the ${quitter} gives up ${stage}, the tag serves again`, async (t) => {
        const { peer, back } = await pair(t, { transports });
        for (const [way, giveUp] of Object.entries(ways)) {
          for (const [reaction, react] of Object.entries(reactions)) {
            const streams = { client: open(peer), server: open(back) };
            const other = streams[quitter === 'client' ? 'server' : 'client'];
            await Promise.resolve(reach(streams));
            giveUp(streams[quitter]);
            react(other);
            await exchange(t, peer, back, `${way}, and the other ${reaction}`);
            await exchange(t, back, peer, 'the other way');
            other.destroy();
          }
        }
      });
    }
  }

  test(`${transports}: the nth stream on a tag pairs with the nth at the peer`, async (t) => {
    const { peer, back } = await pair(t, { transports });
    const five = (side) => Array.from({ length: 5 }, () => open(side));
    const [near, far] = [five(peer), five(back)];
    near[1].destroy();
    far[3].destroy();
    for (const i of [4, 2, 0]) near[i].end(`question ${i}`);
    for (const i of [2, 0, 4]) far[i].end(`answer to ${await read(far[i])}`);
    for (const i of [0, 4, 2]) t.is(await read(near[i]), `answer to question ${i}`);
    await t.throwsAsync(read(far[1]), code('ABORTED'));
    await t.throwsAsync(read(near[3]), code('ABORTED'));
  });

  for (const when of ['waits', 'comes later']) {
    test(`${transports}: a lone reader that ${when} does not take a later stream that wrote first`, async (t) => {
      const { peer, back } = await pair(t, { transports });
      const [slow, quick] = [open(peer), open(peer)];
      const replies = Promise.all([read(slow), read(quick)]);
      const serve = () => answer(back).then(() => answer(back));
      const served = when === 'waits' ? serve() : undefined;
      await once(quick.end('quick'), 'finish');
      const serving = served ?? serve();
      await turns(2);
      slow.end('slow');
      t.deepEqual(await replies, ['answer to slow', 'answer to quick']);
      await serving;
    });
  }

  for (const begun of [false, true]) {
    test(`${transports}: a reply on the next stream that fails ${begun ? 'midway' : 'at once'} fails its reader`, async (t) => {
      const { peer, back } = await pair(t, { transports });
      const asked = t.throwsAsync(ask(peer, 'first'), code('ABORTED'));
      await text(open(back));
      const reply = open(back);
      if (begun) await write(reply, 'half');
      reply.destroy(new Error('no such file'));
      await asked;
      await exchange(t, peer, back, 'second', [false, true]);
    });
  }

  test(`${transports}: a reply that failed midway fails the next stream, which came to read it`, async (t) => {
    const { peer, back } = await pair(t, { transports });
    const server = open(back);
    await Promise.all([pipeline(['first'], open(peer)), read(server)]);
    await write(server, 'half');
    await once(server.destroy(), 'close');
    await back.flush();
    await turns(2);
    await t.throwsAsync(text(open(peer)), code('ABORTED'));
    await exchange(t, peer, back, 'second', [true, false]);
  });

  test(`${transports}: streams that one side gave up before the other opened them are skipped`, async (t) => {
    const { peer, back } = await pair(t, { transports });
    open(peer).destroy();
    const second = open(peer);
    await write(second, 'stale');
    second.destroy();
    const reply = ask(peer, 'third');
    await peer.flush();
    for (let i = 0; i < 2; i++) t.is(await codeOf(read(open(back))), 'HAWSER_ABORTED');
    await answer(back);
    t.is(await reply, 'answer to third');
  });

  for (const [who, splits] of [
    ['the client', [true, false]],
    ['the server', [false, true]],
    ['each side', [true, true]],
  ]) {
    test(`${transports}: ${who} may take one stream for each direction`, async (t) => {
      const { peer, back } = await pair(t, { transports });
      for (let i = 0; i < 4; i++) await exchange(t, peer, back, `there ${i}`, splits);
      for (let i = 0; i < 4; i++) await exchange(t, back, peer, `back ${i}`, splits);
      for (let i = 0; i < 4; i++) {
        await exchange(t, peer, back, `split ${i}`, splits);
        await exchange(t, peer, back, `whole ${i}`);
      }
    });

    test(`${transports}: ${who} may take two streams, though the server is ahead or behind`, async (t) => {
      const { peer, back } = await pair(t, { transports });
      const settle = () => Promise.all([peer.flush(), back.flush()]);
      for (let i = 0; i < 6; i++) {
        const halves = [() => ask(peer, `${i}`, splits[0]), () => answer(back, splits[1])];
        const first = halves[i % 2]();
        await settle().then(settle).then(settle);
        const results = await Promise.all([first, halves[1 - (i % 2)]()]);
        t.is(results[i % 2], `answer to ${i}`);
      }
    });
  }

  for (const passes of [0, 3]) {
    const when = passes === 0 ? 'before it reads' : 'amid a chunk';
    test(`${transports}: destroying a stream leaves open a peer that is busy ${when}`, async (t) => {
      const { peer, back } = await pair(t, { transports });
      const { reached, resume } = stall(t, back, { passes });
      const [near, reading] = [open(peer), codeOf(read(open(back)))];
      near.write(LONG);
      await reached;
      await once(near.destroy(), 'close');
      t.true(await outlivesGrace(peer));
      resume();
      t.is(await reading, 'HAWSER_ABORTED');
      await exchange(t, peer, back, 'again');
    });
  }

  test(`${transports}: destroying a reader leaves open a writer that is busy`, async (t) => {
    const { peer, back } = await pair(t, { transports });
    const { reached, resume } = stall(t, peer);
    const [far, writing] = [open(back).resume(), codeOf(pipeline([LONG, LONG], open(peer)))];
    await reached;
    await once(far.destroy(), 'close');
    t.true(await outlivesGrace(back));
    resume();
    t.is(await writing, 'HAWSER_ABORTED');
    await exchange(t, peer, back, 'again');
  });
}
