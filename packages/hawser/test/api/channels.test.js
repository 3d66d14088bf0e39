import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import test from 'ava';
import { HawserError } from 'hawser';
import { attached, code, pair, published, warnings } from './pair.js';
import { channelsOf, stall } from './stall.js';
import { isPending, until } from './waiting.js';

const SIZE = 6 << 20;
const transports = 'shm,tcp';
const TCP_FOR_BULK = { transports, rules: [{ when: { minSize: '1M' }, prefer: ['tcp'] }] };

/** How many ends of TCP connections this process has. */
function tcpSockets() {
  const table = ['tcp', 'tcp6'].flatMap((name) => {
    try {
      return readFileSync(`/proc/self/net/${name}`, 'utf8').split('\n');
    } catch {
      return [];
    }
  });
  const established = table.map((row) => row.trim().split(/\s+/)).filter((row) => row[3] === '01');
  const names = new Set(established.map((row) => `socket:[${row[9]}]`));
  return readdirSync('/proc/self/fd').filter((descriptor) => {
    try {
      return names.has(readlinkSync(`/proc/self/fd/${descriptor}`));
    } catch {
      return false;
    }
  }).length;
}

/** Ends the socket or ring under a channel, and reports that as its provider would. */
function cut(peer, transport) {
  const { endpoint, peerLink } = channelsOf(peer).named(transport);
  const error = new HawserError('HAWSER_PEER_LOST', 'The cable is out.');
  endpoint.close(error);
  peerLink.fail(error);
}

async function carries({ peer, back }, size) {
  const data = randomBytes(size);
  const [, message] = await Promise.all([peer.send(data), back.receive()]);
  return data.equals(message.data);
}

test.serial('TCP stays on standby for a peer on shm, and has no socket', async (t) => {
  const sides = await pair(t, { transports });
  t.true(await carries(sides, SIZE));
  t.is(sides.user.stats().transports.shm.operations.send, 1);
  t.is(tcpSockets(), 0);
});

for (const [whose, options] of [
  ['the dialler', [TCP_FOR_BULK, { transports }]],
  ['the listener', [{ transports }, TCP_FOR_BULK]],
]) {
  test.serial(`TCP is connected when a rule of ${whose} prefers it`, async (t) => {
    const { user, owner, peer, back } = await pair(t, ...options);
    const [context, sides] =
      whose === 'the dialler' ? [user, { peer, back }] : [owner, { peer: back, back: peer }];
    t.true(await carries(sides, SIZE));
    t.is(context.stats().transports.tcp.operations.send, 1);
    t.true(tcpSockets() >= 2);
  });
}

test.serial('TCP is connected when the peer has no shm', async (t) => {
  const sides = await pair(t, { transports }, { transports: 'tcp' });
  t.true(await carries(sides, 8));
  t.is(sides.user.stats().transports.tcp.operations.send, 1);
});

for (const step of ['createEndpoint', 'connect']) {
  test.serial(`TCP is connected when shm fails in ${step}, and that is reported`, async (t) => {
    const { user, owner, peer: first } = await pair(t, { transports });
    const warned = warnings(t);
    const { iface } = channelsOf(first).link.services.transports.find(({ name }) => name === 'shm');
    const create = iface.createEndpoint.bind(iface);
    const fail = () => {
      throw new HawserError('HAWSER_UNREACHABLE', 'No ring today.');
    };
    iface.createEndpoint =
      step === 'connect' ? (link) => Object.assign(create(link), { connect: fail }) : fail;
    const [peer, back] = await Promise.all([user.connect(owner.address), owner.accept()]);
    t.true(await carries({ peer, back }, 8));
    t.is(user.stats().transports.tcp.operations.send, 1);
    t.regex(warned[0].message, /No ring today/);
  });
}

for (const side of ['peer', 'back']) {
  const where = side === 'peer' ? 'here' : 'at the peer';

  for (const [how, threads] of [
    ['in packets on', 0],
    ['with the threads of', 2],
  ]) {
    test.serial(
      `what was ${how} a spare channel that is lost ${where} is done on another`,
      async (t) => {
        warnings(t);
        const downgrades = published(t, 'hawser:downgrade');
        const sides = await attached(t, 2 * SIZE, {
          ...TCP_FOR_BULK,
          settings: { tcp: { threads } },
        });
        const { user, peer, back, region, remote } = sides;
        const [put, got, sent] = [randomBytes(SIZE), randomBytes(SIZE), randomBytes(SIZE)];
        const target = Buffer.alloc(SIZE);
        region.bytes.set(got, SIZE);
        const stalls =
          threads > 0
            ? []
            : [peer, back].map((each) => stall(t, each, { transport: 'tcp', passes: 2 }));
        const received = back.receive();
        const all = Promise.all([remote.put(put), remote.get(target, SIZE), peer.send(sent)]);
        await Promise.all(stalls.map(({ reached }) => reached));
        // Until this turn of the loop ends, no answer of a thread's is taken.
        cut(sides[side], 'tcp');
        await all;
        await peer.flush();
        t.true(put.equals(region.bytes.subarray(0, SIZE)));
        t.true(got.equals(target));
        t.true(sent.equals((await received).data));
        t.like(user.stats().transports.shm.operations, { put: 1, get: 1 });
        t.like(downgrades, [{ transport: 'tcp' }]);

        // What the lost channel still held must not land on later bytes.
        region.bytes.fill(0);
        for (const { resume } of stalls) resume();
        t.true(await carries(sides, SIZE));
        t.true(Buffer.alloc(2 * SIZE).equals(region.bytes));
        t.true(await isPending(Promise.race([peer.closed, back.closed])));
      },
    );
  }

  for (const main of ['shm', 'tcp']) {
    test.serial(`${main}: losing the channel of messages ${where} closes the peer`, async (t) => {
      const prefer = (name, when) => ({ when, prefer: [name] });
      const rules = [prefer(main, { operation: 'send' }), prefer('tcp', { operation: 'put' })];
      const sides = await pair(t, { transports, rules });
      const waiting = t.throwsAsync(sides.peer.receive(), code('PEER_LOST'));
      cut(sides[side], main);
      t.like(await Promise.all([sides.peer.closed, sides.back.closed]), [
        code('PEER_LOST'),
        code('PEER_LOST'),
      ]);
      await waiting;
    });
  }
}

test.serial('losing an idle spare channel leaves the peer open, and no socket', async (t) => {
  warnings(t);
  const sides = await pair(t, TCP_FOR_BULK);
  cut(sides.peer, 'tcp');
  await until(() => [sides.peer, sides.back].every((each) => !channelsOf(each).named('tcp')));
  t.true(await carries(sides, SIZE));
  t.is(sides.user.stats().transports.shm.operations.send, 1);
  t.is(tcpSockets(), 0);
});

test.serial('under strict, losing a channel that a rule prefers closes the peer', async (t) => {
  const { peer } = await pair(t, { ...TCP_FOR_BULK, strict: true });
  cut(peer, 'tcp');
  t.like(await peer.closed, code('PEER_LOST'));
});
