import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import test from 'ava';
import { ownerOf } from '../../../core/dist/memory/view-owners.js';
import { everywhere, withAddon } from './freeing-programs.js';
import { opened } from './pair.js';

const script = fileURLToPath(new URL('freeing-programs.js', import.meta.url));

function declare(title, name, flags) {
  test.serial(title, async (t) => {
    const args = ['--expose-gc', '--no-memory-reducer', ...flags, script, name];
    const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: 60_000 });
    t.is(stdout, 'passed\n');
  });
}

for (const name of Object.keys({ ...everywhere, ...withAddon })) declare(name, name, []);
for (const name of Object.keys(everywhere)) {
  declare(`without the addon, ${name}`, name, ['--no-addons']);
}

test("a view's owner is the block that it looks at, through subregions and registration", async (t) => {
  const context = await opened(t);
  const region = context.allocate(4096);
  const { block } = ownerOf(region.bytes);
  const part = region.subregion(64, 512).view(Int32Array, 8);
  const registered = context.register(part.subarray(2));
  t.is(ownerOf(part).offset, 72);
  t.is(ownerOf(registered.bytes.subarray(1)).offset, 81);
  t.true(ownerOf(part).block === block && ownerOf(registered.bytes).block === block);
  t.is(ownerOf(context.register(new Uint8Array(8)).bytes), undefined);
  const view = region.view(DataView);
  await region.free();
  t.is(ownerOf(view), undefined);
});
