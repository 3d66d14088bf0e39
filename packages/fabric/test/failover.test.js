// One of four NICs fails, on the fake libfabric. Which of them carries the packets depends on the process.
import { constants } from 'node:os';
import { onFakes, onFakeVerbs, test } from './on-fakes.js';

const { EIO } = constants.errno;
const FEWER = 'through all of its NICs';

const hosts = {
  'efa-direct': ['efa', (...rest) => onFakes({}, ...rest)],
  'efa with NICs that cannot write': [
    'efa',
    (...rest) => onFakes({ FAKE_FABRIC_RDMA: 'read' }, ...rest),
  ],
  verbs: ['verbs', (...rest) => onFakeVerbs({}, ...rest)],
};

async function eachNicFails(stage, name, errno, memory) {
  const { pair, cut, mend, trafficAcross, assert } = stage;
  const fallbacks = [];
  for (const nic of errno === 0 ? [process.pid % 4] : [0, 1, 2, 3]) {
    const link = await pair({ settings: { [name]: { timeout: errno === 0 ? 2000 : 30_000 } } });
    fallbacks.push(...(await trafficAcross(stage, link, () => cut(errno, nic), memory)).flat());
    assert.equal(link.near.stats().transports[name].protocols.emulated, 0);
    await Promise.all([link.near.close(), link.far.close()]);
    mend();
  }
  return fallbacks;
}

async function writeLandsLate({ pair, cut, mend, pattern, holds, log, sleep }, errno) {
  const { near, far, peer } = await pair();
  const [source, target] = [near.allocate(1 << 20), far.allocate(1 << 20)];
  const remote = await peer.attach(target.export());
  cut(errno, (process.pid + 1) % 4, 'writes land late');
  for (const seed of [1, 2]) {
    await source.write(pattern(seed, 1 << 20));
    await remote.put(source);
  }
  mend();
  while (!log().some((line) => line.startsWith('refuse'))) await sleep(5);
  await holds(target, pattern(2, 1 << 20), 'the target');
}

for (const [host, [name, play]] of Object.entries(hosts)) {
  test(`${host}: whichever NIC fails, the others do its work and no byte is wrong`, async (t) => {
    const { value, warnings } = await play(eachNicFails, name, EIO, 'host');
    t.deepEqual(value, Array(8).fill(FEWER));
    t.is(warnings.length, 8);
    t.regex(warnings[0], /The route from \w+ to the peer's NIC \d is given up/);
  });

  test(`${host}: the same when the NIC that carries the packets falls silent`, async (t) => {
    t.deepEqual((await play(eachNicFails, name, 0, 'host')).value, [FEWER, FEWER]);
  });

  test(`${host}: a write that failed cannot land on top of a later put`, (t) =>
    t.notThrowsAsync(play(writeLandsLate, EIO)));

  test(`${host}: memory whose only NIC has failed is reached by TCP`, async (t) => {
    const body = async ({ pair, cut, pattern, holds }, name, errno) => {
      const rules = [{ when: { operation: 'send' }, prefer: ['tcp'] }];
      const devices = [name === 'efa' ? 'efa_2' : 'mlx5_2'];
      const { near, far, peer, back } = await pair({
        transports: [name, 'tcp'],
        rules,
        settings: { [name]: { devices } },
      });
      const [source, target] = [near.allocate(1 << 20), far.allocate(1 << 20)];
      const remote = await peer.attach(target.export());
      await source.write(pattern(1, 1 << 20));
      const before = remote.transport;
      cut(errno);
      await remote.put(source, 0, { notify: { tag: 1 } });
      await back.receive();
      await holds(target, pattern(1, 1 << 20), 'the target');
      return [before, near.stats().transports.tcp.protocols.emulated];
    };
    t.deepEqual((await play(body, name, EIO)).value, [name, 1]);
  });
}

test('CUDA memory goes on through the other NIC beside its GPU', async (t) => {
  const { value } = await onFakeVerbs(
    {},
    async (stage, errno) => {
      const link = await stage.pair();
      await stage.trafficAcross(stage, link, () => stage.cut(errno, 2), 'cuda:1');
      return link.near.stats().transports.verbs.protocols.emulated;
    },
    EIO,
  );
  t.is(value, 0);
});

test('a packet that a NIC acknowledged and lost closes the peer', async (t) => {
  const { value } = await onFakeVerbs(
    {},
    async ({ pair, cut, sleep, log }, errno) => {
      const { peer, back } = await pair();
      cut(0, process.pid % 4, 'sends are lost');
      await peer.send(Buffer.of(1));
      while (!log().includes('lose 25')) await sleep(1);
      cut(errno, process.pid % 4);
      void peer.send(Buffer.of(2));
      return [(await peer.closed).message, await back.receive().catch(({ code }) => code)];
    },
    EIO,
  );
  t.regex(value[0], /acknowledged a packet, and then lost it/);
  t.is(value[1], 'HAWSER_PEER_LOST');
});

test('on EFA, a failed write whose key another peer shares closes its own peer alone', async (t) => {
  const { value } = await onFakes(
    {},
    async ({ open, cut, mend, outcome }, errno) => {
      const options = {
        transports: 'efa,tcp',
        rules: [{ when: { operation: 'send' }, prefer: ['tcp'] }],
      };
      const [owner, ...others] = [await open(options), await open(options), await open(options)];
      const key = owner.allocate(1 << 20).export();
      const peers = await Promise.all(others.map((context) => context.connect(owner.address)));
      const remotes = await Promise.all(peers.map((peer) => peer.attach(key)));
      const put = async (i) =>
        (await outcome(() => remotes[i].put(others[i].allocate(1 << 20)))).code;
      cut(errno, (process.pid + 1) % 4);
      const failed = await put(0);
      await peers[0].closed;
      mend();
      return [failed, await put(1), peers[1].explain().fallbacks];
    },
    EIO,
  );
  t.deepEqual(value, ['HAWSER_PEER_LOST', 'ok', []]);
});

test('under strict, the loss of a NIC closes the peer', async (t) => {
  const { value } = await onFakeVerbs(
    {},
    async ({ pair, cut }, errno) => {
      const { peer } = await pair({ strict: true }, {});
      cut(errno, process.pid % 4);
      void peer.send(Buffer.of(1));
      return (await peer.closed).message;
    },
    EIO,
  );
  t.regex(value, /through all of its NICs.*Turn strict off/);
});

test('a peer of release 0.1 is asked nothing new, and is lost with any NIC', async (t) => {
  const { value } = await onFakes(
    {},
    async ({ pair, cut, outcome, hawser }, errno) => {
      const { FabricEndpoint } = await import(
        new URL('../../fabric/dist/endpoint.js', hawser).href
      );
      const { connect } = FabricEndpoint.prototype;
      FabricEndpoint.prototype.connect = function ({ details: { fabric, name, rails, home } }) {
        this.requests.ask = () => process.exit(1);
        return connect.call(this, { details: { fabric, name, rails, home } });
      };
      const { near, far, peer } = await pair();
      const remote = await peer.attach(far.allocate(1 << 20).export());
      const put = async () => (await outcome(() => remote.put(near.allocate(1 << 20)))).code;
      const before = await put();
      cut(errno, 1);
      return [before, await put(), (await peer.closed).code];
    },
    EIO,
  );
  t.deepEqual(value, ['ok', 'HAWSER_PEER_LOST', 'HAWSER_PEER_LOST']);
});
