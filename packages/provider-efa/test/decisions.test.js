import { version } from '@hawser/fabric';
import test from 'ava';
import { checkP2p } from '../dist/p2p.js';
import { THRESHOLDS, thresholdsFor } from '../dist/thresholds.js';

const E = 8760;
const HOST = [0, 65536, 1048576, 65536];
const overrides = { runtSize: 1, maxMediumSize: 2, minReadSize: 3, minReadWriteSize: 4 };

for (const [kind, p2p, defaults, overridden, ignored] of [
  ['host', true, HOST, [1, 2, 3, 4], []],
  ['cuda', true, [307200, 0, E + 1, E + 1], [1, 0, 3, 4], ['maxMediumSize']],
  ['neuron', true, [131072, 0, E + 1, E + 1], [1, 0, 3, 4], ['maxMediumSize']],
  ['synapse', true, [0, 0, 1, 1], [0, 0, 1, 1], [...THRESHOLDS]],
  ...['cuda', 'neuron', 'synapse'].map((kind) => [kind, false, HOST, [1, 2, 3, 4], []]),
]) {
  test(`the thresholds of ${kind} memory ${p2p ? 'with' : 'without'} peer-to-peer`, (t) => {
    const row = (given) => {
      const found = thresholdsFor(kind, p2p, E, given);
      return [THRESHOLDS.map((name) => found.thresholds[name]), found.ignored];
    };
    t.deepEqual(row({}), [defaults, []]);
    t.deepEqual(row(overrides), [overridden, ignored]);
  });
}

const [OK, NO, UNINITIALISED] = ['ok', 'HAWSER_UNSUPPORTED', 'HAWSER_NO_DEVICE'];
const states = {
  'with peer-to-peer': [{ usable: true, peerToPeer: true }, false],
  'without it': [{ usable: true, peerToPeer: false, reason: '' }, false],
  'with it switched off': [{ usable: true, peerToPeer: false, reason: '' }, true],
  uninitialised: [{ usable: false, peerToPeer: false, reason: '' }, false],
};

for (const [p2p, kinds, library, expected] of [
  [undefined, 'cuda neuron synapse', version(2, 6), [OK, OK, OK, OK]],
  ['required', 'cuda neuron synapse', version(2, 6), [OK, NO, NO, UNINITIALISED]],
  ['preferred', 'cuda neuron synapse', version(2, 6), [OK, OK, NO, UNINITIALISED]],
  ['enabled', 'cuda neuron synapse', version(2, 6), [OK, OK, NO, UNINITIALISED]],
  ['disabled', 'cuda', version(1, 18), [OK, OK, OK, UNINITIALISED]],
  ['disabled', 'cuda', version(1, 17), [NO, NO, NO, UNINITIALISED]],
  ['disabled', 'neuron synapse', version(2, 6), [NO, NO, NO, UNINITIALISED]],
]) {
  test(`p2p ${p2p} for ${kinds} on libfabric ${library.toString(16)}`, (t) => {
    for (const kind of kinds.split(' ')) {
      const codes = Object.values(states).map(([finding, disableP2p]) => {
        try {
          checkP2p({ p2p, disableP2p }, kind, finding, library);
          return OK;
        } catch ({ code }) {
          return code;
        }
      });
      t.deepEqual(codes, expected, `${kind}: ${Object.keys(states).join(', ')}`);
    }
  });
}
