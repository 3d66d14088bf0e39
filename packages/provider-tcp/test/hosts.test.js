import test from 'ava';
import { chooseAddresses } from '../dist/hosts.js';

const host = [
  ['lo', '127.0.0.1', 'loopback'],
  ['lo', '::1', 'loopback'],
  ['docker0', '172.17.0.1', 'bridge'],
  ['eth0', 'fd00::5', 'ordinary'],
  ['eth0', 'fe80::1', 'ordinary'],
  ['eth0', '10.0.0.5', 'ordinary'],
  ['eth0.7', '10.7.0.5', 'ordinary'],
  ['usb0', '169.254.3.3', 'ordinary'],
].map(([name, address, kind]) => ({ name, address, kind }));

for (const [behaviour, patterns, expected] of [
  ['bridges and link-local addresses are skipped', [], ['10.0.0.5', '10.7.0.5', 'fd00::5']],
  ['a name gives IPv4 before IPv6', ['eth0'], ['10.0.0.5', 'fd00::5']],
  ['a bridge can be asked for', ['docker0'], ['172.17.0.1']],
  ['a star matches the rest of a name', ['eth0.*'], ['10.7.0.5']],
  ['ranges are taken in the order given', ['fd00::/8', '10.7.0.0/16'], ['fd00::5', '10.7.0.5']],
  ['an address chosen twice appears once', ['10.0.0.5', 'eth0'], ['10.0.0.5', 'fd00::5']],
  ['a range can ask for a link-local address', ['169.254.0.0/16'], ['169.254.3.3']],
  ['an exclusion narrows the default', ['^10.7.0.0/16'], ['10.0.0.5', 'fd00::5']],
  ['loopback is the last resort', ['^eth*'], ['127.0.0.1', '::1']],
]) {
  test(behaviour, (t) => {
    t.deepEqual(
      chooseAddresses(host, patterns).map(({ address }) => address),
      expected,
    );
  });
}

test('a choice that matches nothing is an error that lists what there is', (t) => {
  t.throws(() => chooseAddresses(host, ['ib0']), {
    code: 'HAWSER_CONFIG',
    message: /'ib0'.*eth0 \(10\.0\.0\.5\)/,
  });
});

test('a malformed range is an error', (t) => {
  for (const range of ['10.0.0.0/33', '10.0.0/8', '10.0.0.0/', 'fd00::/129', '^eth0/8']) {
    t.throws(() => chooseAddresses(host, [range]), { code: 'HAWSER_CONFIG', message: /range/ });
  }
});
