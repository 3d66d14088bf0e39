import test from 'ava';
import { faultsInAddon } from './sanitizer-reports.js';

const leakIn = (module) => `Direct leak of 8 byte(s) in 1 object(s) allocated from:
    #0 malloc (libasan.so+0x10)
    #1 allocate (${module}+0x20)
`;

test("the addon's leak is a fault, and Node's is not", (t) => {
  const log = leakIn('node') + leakIn('hawser.node');
  t.deepEqual(faultsInAddon(log), [leakIn('hawser.node')]);
});

test("a sanitizer's own failure is a fault, though it names no frame", (t) => {
  for (const log of [
    'Tracer caught signal 11: addr=0x7ef8\n==7==LeakSanitizer has encountered a fatal error.\n',
    'ThreadSanitizer:DEADLYSIGNAL\n',
    'AddressSanitizer: CHECK failed: asan_allocator.cpp:1\n',
  ]) {
    t.deepEqual(faultsInAddon(log), [log]);
  }
});
