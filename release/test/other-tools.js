import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { build } from 'esbuild';
import { Project } from './project.js';
import { root } from './samples.js';

const WITH_FAKE_TIMERS = `
  import { expect, test, vi } from 'vitest';

  vi.useFakeTimers();
  const { open } = await import('hawser');

  test.each(['shm', 'tcp'])('%s works while time stands still', async (transports) => {
    const [owner, other] = [await open({ transports }), await open({ transports })];
    const [peer, accepted] = await Promise.all([other.connect(owner.address), owner.accept()]);
    const region = owner.allocate(16 << 20);
    const remote = await peer.attach(region.export());
    await remote.put(Buffer.alloc(16 << 20, 7), 0, { notify: { tag: 1 } });
    await accepted.receive();
    expect(region.bytes.at(-1)).toBe(7);
    // A day on the fake clock must end neither a heartbeat's wait nor this one.
    const received = accepted.receive({ timeout: 600_000 });
    await vi.advanceTimersByTimeAsync(86_400_000);
    await peer.send('late');
    expect(String((await received).data)).toBe('late');
    await expect(accepted.receive({ timeout: 1 })).rejects.toMatchObject({ code: 'HAWSER_TIMEOUT' });
    expect(vi.getTimerCount()).toBe(0);
    await Promise.all([other.close(), owner.close()]);
  }, 60_000);
`;

const TO_BUNDLE = `
  import { open } from 'hawser';

  async function main() {
    const [owner, other] = [await open(), await open()];
    const peer = await other.connect(owner.address);
    console.log((await peer.attach(owner.allocate(8).export())).transport);
    await Promise.all([other.close(), owner.close()]);
  }
  main();
`;

const ADVICE = /mark 'hawser' as external/i;

/** Declares what must work with a user's test runner and bundler. */
export function expectOtherTools(project) {
  test.serial("a test with vitest's fake timers does not hang", async (t) => {
    const vitest = join(root, 'release/node_modules/vitest');
    symlinkSync(vitest, project.path('node_modules/vitest'));
    project.write('timers.test.js', WITH_FAKE_TIMERS);
    const args = [join(vitest, 'vitest.mjs'), 'run', 'timers', '--reporter', 'json'];
    const { stdout } = await project.run([process.execPath, ...args]);
    t.like(JSON.parse(stdout), { numPassedTests: 2, numFailedTests: 0 });
  });

  /** Bundles the program into `destination`, and runs it there. */
  async function runBundle(destination, format, external = []) {
    const outfile = destination.path(format === 'esm' ? 'out/bundle.mjs' : 'out/bundle.cjs');
    const stdin = { contents: TO_BUNDLE, resolveDir: project.folder };
    const options = { bundle: true, platform: 'node', logLevel: 'silent' };
    await build({ ...options, stdin, outfile, format, external });
    return destination.run([process.execPath, outfile]);
  }

  test.serial('a bundle that leaves hawser external uses shared memory', async (t) => {
    t.deepEqual(await runBundle(project, 'esm', ['hawser']), { stdout: 'shm\n', stderr: '' });
  });

  test.serial('a bundle that has swallowed hawser says to mark it external', async (t) => {
    // With Hawser's dependencies in reach it runs, but cannot find the addon.
    const { stdout, stderr } = await runBundle(project, 'esm');
    t.is(stdout, 'tcp\n');
    t.regex(stderr, ADVICE);
    const elsewhere = new Project();
    t.teardown(() => elsewhere.remove());
    for (const format of ['esm', 'cjs']) {
      const { stderr } = await t.throwsAsync(runBundle(elsewhere, format));
      t.regex(/^\w*HawserError.*/m.exec(stderr)?.[0] ?? '', ADVICE, stderr);
    }
  });
}
