// NICs, registrations and failures, on the fake libfabric.
import { constants } from 'node:os';
import { onFakes, test } from '../../fabric/test/on-fakes.js';

test('EFA is chosen over TCP, with no setting of its own', async (t) => {
  const { value, warnings } = await onFakes({}, async ({ pair }) => {
    const { peer } = await pair({ transports: '^shm' });
    const { routes, transports } = peer.explain();
    const reached = transports.filter(({ reason }) => !reason).map(({ name }) => name);
    const ofHost = routes.filter(
      ({ local, remote = 'host' }) => local === 'host' && remote === 'host',
    );
    return {
      tcp: reached.includes('tcp'),
      used: [...new Set(ofHost.map(({ transport }) => transport))],
    };
  });
  t.deepEqual([value, warnings], [{ tcp: true, used: ['efa'] }, []]);
});

test('memory that a peer on this host maps is not pinned', async (t) => {
  const { value, log } = await onFakes({}, async ({ pair }) => {
    const { far, peer } = await pair({ transports: 'shm,efa' });
    return (await peer.attach(far.allocate(123_456).export())).transport;
  });
  t.is(value, 'shm');
  t.false(log.some((line) => line.includes(' 123456')));
});

test('a large transfer is striped over the NICs nearest to its memory', async (t) => {
  const { value } = await onFakes({}, async ({ pair, log }) => {
    const { near, far, peer } = await pair();
    const remote = await peer.attach(far.allocate(1 << 20).export());
    const shares = {};
    for (const memory of ['host', 'cuda:0', 'cuda:1', 'neuron:3']) {
      const before = log().length - 1;
      await remote.put(near.allocate(1 << 20, { memory }));
      const writes = log()
        .slice(before)
        .filter((line) => line.startsWith('write'));
      shares[memory] = writes
        .map((line) => line.replace(/write efa_(\d)-rdm 262144/, '$1'))
        .sort()
        .join('');
    }
    return shares;
  });
  t.deepEqual(value, { host: '0123', 'cuda:0': '0011', 'cuda:1': '2233', 'neuron:3': '2222' });
});

test('the registration cache is used, is bounded, and lets go of what is freed or revoked', async (t) => {
  const { value } = await onFakes({}, async ({ pair, log }) => {
    const { near, far, peer } = await pair({
      settings: { efa: { devices: ['efa_1'], cacheEntries: 2, cacheSize: 5000 } },
    });
    const events = () =>
      log()
        .map((line) => /^(de)?register \S+ host (\d{4})\b/.exec(line))
        .filter(Boolean)
        .map(([, undone, size]) => (undone ? '-' : '+') + size);
    const target = far.allocate(9000);
    const key = target.export();
    const remote = await peer.attach(key);
    const [a, b, c, d] = [1001, 1002, 1003, 4500].map((size) => near.allocate(size));
    for (const source of [a, b, a, c, a, d]) await remote.put(source);
    await d.free();
    await target.revoke(key);
    await peer.attach(far.allocate(0).export());
    return events().join(' ');
  });
  t.is(value, '+9000 +1001 +1002 +1003 -1002 +4500 -1003 -1001 -4500 -9000');
});

test('when locked memory runs out the cache is emptied, and then the limit is named', async (t) => {
  const { value } = await onFakes(
    { FAKE_FABRIC_PINNED: String(25 << 20) },
    async ({ pair, outcome }) => {
      const { near, far, peer } = await pair({ settings: { efa: { devices: ['efa_0'] } } });
      const remote = await peer.attach(far.allocate(8).export());
      const get = (size) => outcome(() => remote.get(near.allocate(size << 20).subregion(0, 8)));
      return [
        await get(12),
        await get(12),
        await get(30),
        await outcome(() => peer.attach(far.allocate(30 << 20).export())),
        await get(1),
      ];
    },
  );
  t.deepEqual(
    value.map(({ code }) => code),
    ['ok', 'ok', 'HAWSER_NO_RESOURCE', 'HAWSER_NO_RESOURCE', 'ok'],
  );
  t.regex(value[2].message, /ulimit -l/);
});

test('where EFA drops packets or the fabrics differ, TCP is used and the reason is given', async (t) => {
  const { value, warnings } = await onFakes({}, async ({ pair, cut }) => {
    const reason = async (efa, farEfa) => {
      const options = (efa) => ({ transports: 'efa,tcp', settings: { efa } });
      const { peer, back } = await pair(options(efa), options(farEfa));
      await Promise.all([peer.send(Buffer.of(1)), back.receive()]);
      return peer.explain().transports.find(({ name }) => name === 'efa').reason;
    };
    const differing = await reason({ fabric: 'efa' }, {});
    cut();
    return [differing, await reason({ connectTimeout: 50 }, { connectTimeout: 50 })];
  });
  t.regex(value[0], /uses the fabric efa(-direct)?, and this side efa/);
  t.regex(value[1], /No packet came.*security group/);
  t.is(warnings.length, 4);
});

test('operations that never complete lose the peer, and nothing lands after they have settled', async (t) => {
  const { value } = await onFakes(
    {},
    async ({ pair, cut, mend, outcome, sleep, pattern, holds }) => {
      const { near, far, peer } = await pair({ settings: { efa: { timeout: 1000 } } });
      const [source, target] = [far.allocate(1 << 20), near.allocate(1 << 20)];
      await source.write(pattern(1, 1 << 20));
      const remote = await peer.attach(source.export());
      // A second link holds the key, so that the late reads would succeed.
      const other = await (await (await pair()).near.connect(far.address)).attach(source.export());
      cut();
      const lost = await outcome(() => remote.get(target));
      mend();
      await other.get(Buffer.alloc(8));
      await sleep(150);
      await holds(target, Buffer.alloc(1 << 20), 'the target');
      await peer.closed;
      const again = await near.connect(far.address);
      await (await again.attach(source.export())).get(target);
      await holds(target, pattern(1, 1 << 20), 'the target of a new link');
      return lost;
    },
  );
  t.is(value.code, 'HAWSER_PEER_LOST');
  t.regex(value.message, /efa\.timeout/);
});

test("a completion's error closes the peer, with its meaning and the NIC's words", async (t) => {
  const { ENOTCONN, ECONNABORTED, EHOSTUNREACH, EINVAL } = constants.errno;
  const failures = async ({ pair, cut, mend, sleep }, errnos) => {
    const reports = [];
    for (const errno of errnos) {
      const { peer, back } = await pair();
      // Until both greetings have completed, the far side could fail first.
      await Promise.all(
        [peer, back].map((each) => each.send(Buffer.of(0)).then(() => each.flush())),
      );
      await sleep(50);
      cut(errno);
      void peer.send(Buffer.of(1));
      const { code, message } = await peer.closed;
      mend();
      reports.push(`${code} ${message}`);
    }
    return reports;
  };
  const { value } = await onFakes({}, failures, [ENOTCONN, ECONNABORTED, EHOSTUNREACH, EINVAL]);
  const expected = [
    /^HAWSER_PEER_LOST .*own words.*process is gone/,
    /^HAWSER_PEER_LOST .*stopped answering/,
    /^HAWSER_UNREACHABLE .*security group/,
    /^HAWSER_ACCESS_DENIED /,
  ];
  expected.forEach((pattern, i) => t.regex(value[i], pattern));
});

test('the target is told of each put, whether it is one write or several', async (t) => {
  const { value } = await onFakes({}, async ({ pair, sleep, hawser }) => {
    // On one host, core would wake a waitUntil by other means as well, so this listens lower down.
    const { FabricEndpoint } = await import(new URL('../../fabric/dist/endpoint.js', hawser).href);
    const { onWritten } = FabricEndpoint.prototype;
    const { far, peer } = await pair();
    const target = far.allocate(1 << 20);
    const remote = await peer.attach(target.export());
    const seen = [];
    FabricEndpoint.prototype.onWritten = function () {
      seen.push(target.bytes[0]);
      onWritten.call(this);
    };
    for (let round = 1; round <= 12; round++) {
      await remote.put(Buffer.alloc(round % 3 ? 1 : 1 << 20, round));
      while (seen.length < round) await sleep(1);
    }
    return seen;
  });
  t.deepEqual(value, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
});

test("a put lands while neither side's JavaScript runs", async (t) => {
  const { value } = await onFakes({ FAKE_FABRIC_RDMA: 'none' }, async ({ pair }) => {
    const { near, far, peer } = await pair();
    const [source, target] = [near.allocate(4), far.allocate(4)];
    const remote = await peer.attach(target.export());
    source.bytes[0] = 7;
    const put = remote.put(source);
    // Microtasks start the put. From then on the event loop does not turn.
    for (let i = 0; i < 20; i++) await Promise.resolve();
    for (const end = Date.now() + 20_000; Atomics.load(target.bytes, 0) === 0 && Date.now() < end;);
    const seen = target.bytes[0];
    await put;
    return seen;
  });
  t.is(value, 7);
});
