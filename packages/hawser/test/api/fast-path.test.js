import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import test from 'ava';
import { attached, code, folder, pair } from './pair.js';
import { start } from './program.js';

const ROUNDS = 20_000;
const native = new URL('../../../native/dist/index.js', import.meta.url).href;

/** Both sides are on one thread and never yield, so nothing else runs between the two marks. */
async function smallOperations(open, { native, rounds }) {
  const { existsSync } = await import('node:fs');
  const addon = (await import(native)).addon();
  let calls = 0;
  for (const [name, call] of Object.entries(addon)) {
    addon[name] = (...args) => (calls++, call(...args));
  }
  const [a, b] = [await open({ transports: 'shm' }), await open({ transports: 'shm' })];
  const [peer, back] = await Promise.all([a.connect(b.address), b.accept()]);
  const remote = await peer.attach(b.allocate(64).export());
  const [bytes, words] = [Buffer.alloc(8), new Float64Array(4)];
  const round = () => {
    for (const data of [bytes, words]) {
      void remote.put(data, 8);
      void remote.get(data, 8);
      void peer.send(data);
      void back.receive();
    }
    void remote.fetchAdd(0, 1);
  };
  round();
  const setUp = calls;
  existsSync('/first-mark');
  for (let i = 0; i < rounds; i++) round();
  existsSync('/second-mark');
  const { receive } = b.stats().transports.shm.operations;
  console.log(JSON.stringify({ setUp, during: calls - setUp, receive }));
  process.exit();
}

test('small operations on shm make no native call', async (t) => {
  const { stdout } = await start(t, smallOperations, { native, rounds: ROUNDS }).ended;
  const { setUp, ...rest } = JSON.parse(stdout);
  t.true(setUp > 0);
  t.deepEqual(rest, { during: 0, receive: 2 * (ROUNDS + 1) });
});

const traced = spawnSync('strace', ['true']).status === 0 ? test : test.skip;

traced('small operations on shm make no system call (needs strace)', async (t) => {
  const log = join(folder(t), 'log');
  // The collector and the compiler use memory, threads and signal masks. Some clocks need the kernel.
  const ignored = '%memory,%clock,futex,getpid,prctl,sched_yield,rt_sigprocmask';
  // glibc reads a file in /proc when it first trims another thread's arena, such as the compiler's.
  const prefix = ['strace', '-E', 'MALLOC_ARENA_MAX=1', '-o', log, '-e', `trace=!${ignored}`];
  await start(t, smallOperations, { native, rounds: ROUNDS }, { prefix }).ended;
  const lines = readFileSync(log, 'utf8').split('\n');
  const [first, second] = ['"/first-mark"', '"/second-mark"'].map((mark) =>
    lines.findLastIndex((line) => line.includes(mark)),
  );
  t.true(first > 0 && second > first);
  // The compiler wakes the event loop through an eventfd.
  const isWakeUp = (line) => /^write\(\d+, "\\1(\\0){7}", 8\)/.test(line);
  t.deepEqual(
    lines.slice(first + 1, second).filter((line) => !isWakeUp(line)),
    [],
  );
});

test('a put of 8 bytes keeps every bit, whatever they would mean as a double', async (t) => {
  const { region, remote } = await attached(t, 16, { transports: 'shm' });
  const nans = ['7ff0000000000001', '7ff8000000000123', 'fff7fffffff7ffff', 'ffffffffffffffff'];
  const others = ['8000000000000000', '0000000000000001', 'fff0000000000000', '81828384f5f6f7f8'];
  const words = [...nans, ...others].map((hex) => Buffer.from(hex, 'hex').reverse());
  const wrong = new Set();
  // Often enough for the optimising compiler to take over.
  for (let i = 0; i < 200_000; i++) {
    const [word, offset] = [words[i % words.length], i % 9];
    void remote.put(word, offset);
    if (word.compare(region.bytes, offset, offset + 8) !== 0) wrong.add(word.toString('hex'));
  }
  t.deepEqual([...wrong], []);
});

test('tryPut has written when it says so, and otherwise writes nothing', async (t) => {
  const ones = (length) => Buffer.alloc(length, 1);
  const { region, remote, peer } = await attached(t, 1 << 20, { transports: 'shm' });
  const key = region.export();
  const [revoked, readOnly] = [
    await peer.attach(key),
    await peer.attach(region.export({ access: 'read' })),
  ];
  await region.revoke(key);
  const overTcp = await attached(t, 8, { transports: 'tcp' });
  const refusals = [
    remote.tryPut(ones(1 << 20)),
    remote.tryPut(ones(8), (1 << 20) - 7),
    remote.tryPut(ones(8), -1),
    remote.tryPut('text'),
    revoked.tryPut(ones(8)),
    readOnly.tryPut(ones(8)),
    overTcp.remote.tryPut(ones(8)),
  ];
  t.deepEqual([...new Set(refusals)], [false]);
  await Promise.all([peer.flush(), overTcp.peer.flush()]);
  t.false(region.bytes.includes(1) || overTcp.region.bytes.includes(1));

  void remote.put(Buffer.alloc(1 << 20));
  peer.fence();
  t.false(remote.tryPut(ones(2), 1), 'it does not pass a fence');
  await peer.flush();
  t.true(remote.tryPut(ones(2), 1));
  t.deepEqual([...region.bytes.subarray(0, 4)], [0, 1, 1, 0]);
});

// Another test could use up the event loop's time, and a long put would then wait for its turn.
test.serial('a put or get of up to 512 KiB is over within its call', async (t) => {
  const size = 512 << 10;
  const { user, region, remote } = await attached(t, size + 1, { transports: 'shm' });
  for (const local of [user.allocate(size), Buffer.alloc(size)]) {
    const [bytes, data] = [local.bytes ?? local, randomBytes(size)];
    bytes.set(data);
    await turn();
    t.true(remote.tryPut(local, 1));
    t.true(data.equals(region.bytes.subarray(1)));
    bytes.fill(0);
    await turn();
    void remote.get(local, 1);
    t.true(data.equals(bytes));
  }
  await turn();
  t.false(remote.tryPut(Buffer.alloc(size + 1)));
});

test('timers fire while awaited small puts run without a break', async (t) => {
  const { owner, peer } = await pair(t);
  const remote = await peer.attach(owner.allocate(8).export());
  let fired = false;
  setTimeout(() => (fired = true), 1);
  for (let left = 1e8; !fired && left > 0; left--) await remote.put(Buffer.alloc(8));
  t.true(fired);
});

test('messages taken straight from the ring each keep their own bytes', async (t) => {
  const { peer, back } = await pair(t, { transports: 'shm' });
  const sent = [8, 8, 8, 64, 64, 65, 65, 0, 0, 1, 8].map((size, i) => Buffer.alloc(size, i + 1));
  const received = [];
  for (const [tag, data] of sent.entries()) {
    await peer.send(data, { tag });
    received.push(await back.receive(tag % 2 === 0 ? { tag } : undefined));
  }
  t.deepEqual(
    received.map(({ tag, byteLength, data }) => [tag, byteLength, data]),
    sent.map((data, tag) => [tag, data.length, data]),
  );
});

test('a handler gets every bit of a short message, and none once it has unsubscribed', async (t) => {
  const { peer, back } = await pair(t, { transports: 'shm' });
  const sent = Array.from({ length: 18 }, (_, i) => randomBytes(i < 9 ? 8 : i - 5));
  const handled = [];
  for (const round of [0, 1]) {
    const stop = back.onMessage(0, ({ data }) => handled.push([round, Buffer.from(data)]));
    for (const data of sent) void peer.send(data);
    while (handled.length < (round + 1) * sent.length) await turn();
    stop();
    await peer.send(sent[0]);
    await turn();
    t.deepEqual((await back.receive()).data, sent[0]);
  }
  t.deepEqual(
    handled,
    [0, 1].flatMap((round) => sent.map((data) => [round, data])),
  );
});

test('a new receive takes nothing that an older one or a handler is owed', async (t) => {
  const { owner, peer, back } = await pair(t, { transports: 'shm' });
  const handled = [];
  back.onMessage(2, ({ data }) => handled.push(data[0]));
  const receives = [back.receive({ tag: 1 }), owner.receive({ tag: 1 })];
  for (const [i, tag] of [1, 1, 2, 1, 3].entries()) void peer.send(Uint8Array.of(i), { tag });
  receives.push(back.receive({ tag: 1 }), back.receive());
  t.deepEqual(
    (await Promise.all(receives)).map(({ data }) => data[0]),
    [0, 1, 3, 4],
  );
  t.deepEqual(handled, [2]);
});

test.serial(
  'small sends that find no room are copied, kept in order, and fail together',
  async (t) => {
    const { peer, back } = await pair(t, { settings: { core: { messageWindow: 4096 } } });
    const word = new Uint32Array(1);
    const sendAll = () => Array.from({ length: 1000 }, (_, i) => ((word[0] = i), peer.send(word)));
    const sends = sendAll();
    t.true(new Set(sends).size < 10);
    const received = [];
    for (let i = 0; i < sends.length; i++)
      received.push((await back.receive()).data.readUInt32LE());
    t.deepEqual(received, [...sends.keys()]);
    await Promise.all([...sends, peer.flush()]);

    const last = sendAll().at(-1);
    await t.throwsAsync(peer.close({ timeout: 0 }), code('TIMEOUT'));
    await t.throwsAsync(last, code('TIMEOUT'));
    await t.throwsAsync(peer.flush(), code('TIMEOUT'));
  },
);
