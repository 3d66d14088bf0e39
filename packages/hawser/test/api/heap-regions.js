// Without the addon, frees regions while TCP moves their bytes. Prints how many transfers it checked.
import assert from 'node:assert/strict';
import { setImmediate as turn } from 'node:timers/promises';
import { open } from '../conformance/without-addon.js';

const SIZE = 8 << 20;
const [owner, user] = [await open({ transports: 'tcp' }), await open({ transports: 'tcp' })];
const peer = await user.connect(owner.address);
const caller = await owner.accept();
const expected = Buffer.alloc(SIZE, 'hawser!');
let checked = 0;

for (const operation of ['put', 'get']) {
  for (const freed of ['near', 'far']) {
    for (const turns of ['on a message', 0, 1, 2]) {
      const regions = { near: user.allocate(SIZE), far: owner.allocate(SIZE) };
      const { near, far } = regions;
      const [source, target] = operation === 'put' ? [near, far] : [far, near];
      source.bytes.set(expected);
      const remote = await peer.attach(far.export());
      // The message comes in the read that begins the payload, so the free follows that read at once.
      const heard = turns === 'on a message' && caller.receive();
      if (heard) void peer.send(Buffer.from('now'));
      const moved = remote[operation](near).then(() => peer.flush());
      const failure = moved.catch((error) => error);
      if (heard) await heard;
      else for (let i = 0; i < turns; i++) await turn();
      await regions[freed].free();
      const error = await failure;
      if (error !== undefined) assert.equal(error.code, 'HAWSER_STALE_KEY', error.message);
      else if (regions[freed] !== target) assert.ok(expected.equals(target.bytes));
      await peer.flush().catch(({ code }) => assert.equal(code, 'HAWSER_STALE_KEY'));
      await Promise.all([near.free(), far.free()]);
      checked++;
    }
  }
}
await Promise.all([user.close(), owner.close()]);
console.log(checked);
