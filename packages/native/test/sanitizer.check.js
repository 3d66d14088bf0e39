// Run by scripts/sanitize.sh alone: a sanitizer that misses these faults would pass anything.
import { spawnSync } from 'node:child_process';
import { addon } from '../dist/index.js';
import { racesInAddon } from './races.js';

const faults = {
  address(native) {
    const bytes = Buffer.allocUnsafeSlow(4096);
    const tooLong = native.wrapHostMemory(native.addressOf(bytes), 4097);
    native.copy(Buffer.alloc(4097), tooLong, false, 0, 0, 4097, 1);
  },
  async thread(native) {
    const memory = native.mapSegment(native.createSegment(1 << 20), 1 << 20, true);
    const call = [memory, memory, true, 0, 1 << 19, 1024, 512];
    const done = native.copyInBackground(...call);
    for (const end = Date.now() + 1000; Date.now() < end;) native.copy(...call);
    await done;
  },
};

const [sanitizer, child] = process.argv.slice(2);
if (child) {
  await faults[sanitizer](addon());
} else {
  const { stderr } = spawnSync(process.execPath, [process.argv[1], sanitizer, 'child']);
  if (!stderr.includes('heap-buffer-overflow') && racesInAddon(stderr.toString()).length === 0) {
    throw new Error(`The ${sanitizer} sanitizer missed a planted fault. ${stderr}`);
  }
}
