import test from 'ava';
import fc from 'fast-check';
import { chooseNics, subnetOf } from '../dist/nics.js';
import { queueVariables } from '../dist/queues.js';

test("rxm's queues fit every device, and all its sends fit the completion queue", (t) => {
  const limit = (min) => fc.integer({ min, max: 1 << 22 });
  const device = fc.record({ completions: limit(4), sends: limit(1), sharedReceives: limit(1) });
  const property = fc.property(fc.array(device, { minLength: 1, maxLength: 3 }), (devices) => {
    const variables = queueVariables(devices);
    const [receives, each, all, universe] = [
      'FI_OFI_RXM_MSG_RX_SIZE',
      'FI_OFI_RXM_MSG_TX_SIZE',
      'FI_OFI_RXM_TX_SIZE',
      'FI_UNIVERSE_SIZE',
    ].map((name) => Number(variables[name]));
    t.true(receives >= 1 && each >= 1 && all >= each && all <= each * universe);
    for (const { completions, sends, sharedReceives } of devices)
      t.true(
        receives + each * universe <= completions && each <= sends && receives <= sharedReceives,
      );
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test('addresses have the same subnet exactly when their masks make them equal', (t) => {
  const of = (address, netmask) => subnetOf(address, { any: [{ address, netmask }] });
  t.is(of('10.1.2.3', '255.255.254.0'), of('10.1.3.200', '255.255.254.0'));
  t.not(of('10.1.2.3', '255.255.255.0'), of('10.1.3.200', '255.255.255.0'));
  t.is(
    of('fd00:0:0:1::2', 'ffff:ffff:ffff:ffff::'),
    of('fd00::1:a:b:c:d', 'ffff:ffff:ffff:ffff::'),
  );
  t.not(of('fd00:1::2', 'ffff:ffff::'), of('fd00:2::2', 'ffff:ffff::'));
  t.is(subnetOf('10.0.0.1', {}), undefined);
});

const ports = Object.entries({ a: 400, b: 400, slow: 25, bare: 800, six: 400 }).map(
  ([name, rate]) => ({ name, rate }),
);
const offers = [
  'a fe80::1%x',
  'a 192.0.2.1',
  'a ',
  'b 192.0.2.2',
  'slow 192.0.2.3',
  'bare fe80::2',
  'six fd00::1',
]
  .map((line) => line.split(' '))
  .map(([domain, ipAddress]) => ({ domain, ipAddress }));
const chosen = (wanted, some = offers) =>
  chooseNics(ports, some, wanted, 2 << 16).map(({ name, offer }) => `${name} ${offer.ipAddress}`);

test('the fastest ports that have an address are chosen, unless others are named', (t) => {
  t.deepEqual(chosen([]), ['a 192.0.2.1', 'b 192.0.2.2']);
  t.deepEqual(chosen(['slow', 'a']), ['a 192.0.2.1', 'slow 192.0.2.3']);
  t.deepEqual(chosen(['six']), ['six fd00::1']);
  t.throws(() => chosen(['a', 'bare']), {
    message: /names 'bare', but libfabric 2\.0 has only a, b, slow/,
  });
  t.throws(() => chosen([], offers.slice(5, 6)), { message: /Give the port an IP address/ });
});
