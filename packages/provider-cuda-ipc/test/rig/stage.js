import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as base from '../../../../test/actor.js';
import { folder } from '../../../../test/folder.js';

export const MiB = 1 << 20;
/** Long enough for compute-sanitizer. */
const DEADLINE_MS = 600_000;

/** See actor.js. A function that is sent there sees none of its surroundings. */
export class Actor extends base.Actor {
  constructor(t, env) {
    const launch = { env, flags: ['--no-warnings'], serialization: 'advanced' };
    super(new URL('actor.js', import.meta.url), launch);
    this.stopWith(t);
  }

  run(action, ...values) {
    return this.call('obey', { source: String(action), values }, DEADLINE_MS).catch((error) => {
      throw Object.assign(error, error.cause);
    });
  }

  counters() {
    return this.run((me) => me.counters());
  }

  /**
   * Gives the status and the output of an orderly exit, in which the fake looks for leaks. One that
   * the test has killed counts as clean.
   */
  async end() {
    if (this.child.killed) return '0';
    await this.run((me) => me.context?.close());
    return `${await this.retire()} ${this.stderr}`.trim();
  }
}

/**
 * A test's body, on a connected owner and importer. Each side takes `env`, `settings` and `strict`.
 * Both must end cleanly.
 */
export function onPair(env, sides, body) {
  return async (t) => {
    const start = async ({ env: own, settings = {}, strict = false } = {}) => {
      const actor = new Actor(t, { ...env, ...own });
      actor.address = await actor.run(
        async (me, options) => (me.context = await me.open(options)).address,
        { transports: 'shm,cuda-ipc', strict, settings: { 'cuda-ipc': settings } },
      );
      return actor;
    };
    const [owner, importer] = await Promise.all([start(sides.owner), start(sides.importer)]);
    await Promise.all([
      owner.run(async (me) => void (me.peer = await me.context.accept())),
      importer.run(async (me, to) => void (me.peer = await me.context.connect(to)), owner.address),
    ]);
    await body(t, owner, importer);
    t.deepEqual([await importer.end(), await owner.end()], ['0', '0']);
  };
}

/** Makes `me.region` at the owner, and `me.remote` at the importer. */
export async function share(owner, importer, bytes, memory = 'cuda') {
  const key = await owner.run(
    (me, bytes, memory) => (me.region = me.context.allocate(bytes, { memory })).export(),
    bytes,
    memory,
  );
  await attach(importer, key);
}

export function attach(importer, key) {
  return importer.run(async (me, key) => void (me.remote = await me.peer.attach(key)), key);
}

/** Puts noise from that memory all over `me.remote`, and checks that the owner has it. */
export async function exchange(t, owner, importer, { memory = 'cuda', paged = false } = {}) {
  const sent = await importer.run(
    async (me, memory, paged) => {
      const { byteLength } = me.remote;
      const source = await me.filled(byteLength, (me.seed = (me.seed ?? 0) + 1), memory);
      const target = me.context.allocate(byteLength, { memory });
      const order = Uint32Array.of(2, 0, 3, 1);
      const pages = { pageBytes: byteLength / 4, from: order, to: order };
      await (paged ? me.remote.putPages(source, pages) : me.remote.put(source));
      await me.peer.flush();
      await (paged ? me.remote.getPages(target, pages) : me.remote.get(target));
      const hash = me.hash(me.noise(byteLength, me.seed));
      me.assert.equal(me.hash(await me.contents(target)), hash);
      await Promise.all([source.free(), target.free()]);
      return hash;
    },
    memory,
    paged,
  );
  t.is(await owner.run(async (me) => me.hash(await me.contents(me.region))), sent);
}

/** A file for a fake to log to, and the means to read it. */
export function logFile(t) {
  const path = join(folder(t), 'log');
  return { path, lines: () => readFileSync(path, 'utf8').trim().split('\n') };
}
