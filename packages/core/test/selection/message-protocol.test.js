import test from 'ava';
import fc from 'fast-check';
import {
  chooseProtocol,
  resolveThresholds,
  withinWindow,
} from '../../dist/selection/message-protocol.js';
import { MESSAGE_OVERHEAD } from '../../dist/channel/packets.js';

test('the protocol changes exactly at each threshold', (t) => {
  const thresholds = { maxEager: 100, maxMedium: 1000, minRead: 500, runt: 64 };
  for (const [size, readable, runtInFlight, protocol, inline] of [
    [0, true, 0, 'eager', 0],
    [100, true, 0, 'eager', 100],
    [101, true, 0, 'medium', 101],
    [499, true, 0, 'medium', 499],
    [500, true, 0, 'runting-read', 64],
    [500, true, 50, 'runting-read', 8],
    [500, true, 57, 'long-read', 0],
    [1000, false, 0, 'medium', 1000],
    [1001, false, 0, 'long-cts', 0],
  ]) {
    t.deepEqual(chooseProtocol(size, thresholds, readable, runtInFlight), { protocol, inline });
  }
});

test("settings win over the iface's thresholds, but an eager message fits a packet", (t) => {
  const declared = { maxEager: 10, maxMedium: 20, runt: 30 };
  t.like(resolveThresholds(declared, { maxEager: 5000, runt: 0 }, 256), {
    maxEager: 256,
    maxMedium: 20,
    minRead: 256 << 10,
    runt: 0,
  });
});

test('whatever the thresholds, what goes unasked fits the window and the budget for runts', (t) => {
  const size = fc.oneof(fc.nat(64), fc.nat(1 << 16));
  const thresholds = fc.record({ maxEager: size, maxMedium: size, minRead: size, runt: size });
  const windows = fc.integer({ min: 4096, max: 1 << 16 });
  const property = fc.property(size, thresholds, windows, fc.boolean(), size, (...given) => {
    const [bytes, limits, window, readable, spent] = given;
    const { protocol, inline } = chooseProtocol(
      bytes,
      withinWindow(limits, window),
      readable,
      spent,
    );
    if (inline > bytes || inline + MESSAGE_OVERHEAD > window) return false;
    if (protocol === 'eager' || protocol === 'medium') return inline === bytes;
    if (protocol === 'runting-read')
      return readable && inline % 8 === 0 && spent + inline <= limits.runt;
    return inline === 0 && (readable || protocol === 'long-cts');
  });
  t.notThrows(() => fc.assert(property, { seed: 1, numRuns: 2000 }));
});
