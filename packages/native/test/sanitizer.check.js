// Run by scripts/sanitize.sh alone: a sanitizer that misses these faults would pass anything.
import { spawnSync } from 'node:child_process';
import { addon } from '../dist/index.js';
import { faultsInAddon } from './sanitizer-reports.js';

const faults = {
  overflow(native) {
    const bytes = Buffer.allocUnsafeSlow(4096);
    const tooLong = native.wrapHostMemory(native.addressOf(bytes), 4097);
    native.copy(Buffer.alloc(4097), tooLong, false, 0, 0, 4097, 1);
  },
  // planted-leak.cc leaks as the addon loads.
  leak() {},
  async race(native) {
    const memory = native.mapSegment(native.createSegment(1 << 20), 1 << 20, true);
    const call = [memory, memory, true, 0, 1 << 19, 1024, 512];
    const done = native.copyInBackground(...call);
    for (const end = Date.now() + 1000; Date.now() < end;) native.copy(...call);
    await done;
  },
};

/** For each sanitizer, the faults to plant, and what its report of each must say. */
const expected = {
  address: { overflow: /heap-buffer-overflow/, leak: /Direct leak of \d000 byte/ },
  thread: { race: /data race/ },
};

const [sanitizer, planted] = process.argv.slice(2);
if (planted) {
  await faults[planted](addon());
} else {
  for (const [fault, wording] of Object.entries(expected[sanitizer])) {
    const env = { ...process.env, PLANT_LEAK: fault === 'leak' ? '1' : undefined };
    const { stderr } = spawnSync(process.execPath, [process.argv[1], sanitizer, fault], { env });
    if (!faultsInAddon(stderr.toString()).some((report) => wording.test(report))) {
      throw new Error(`The ${sanitizer} sanitizer missed a planted ${fault}. ${stderr}`);
    }
  }
}
