// Node's watcher, and the one that Bun and Deno get, must behave alike.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setImmediate as turn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import test from 'ava';
import { addon } from '../dist/index.js';

const native = addon();

/** Two connected sockets. It is also run in workers, so it uses only its arguments. */
function socketPair(native, name) {
  const server = native.socketListen(`\0hawser-test-${name}`);
  const near = native.socketConnect(`\0hawser-test-${name}`);
  const far = native.socketAccept(server);
  native.release(server);
  return [near, far];
}

function connected(t) {
  const sockets = socketPair(native, randomUUID());
  t.teardown(() => sockets.forEach((socket) => native.release(socket)));
  return sockets;
}

/** A worker that watches a socket on which nothing comes. */
function watchingWorker(create, keepAlive) {
  const script = `import(${JSON.stringify(import.meta.resolve('../dist/index.js'))}).then(({ addon }) => {
    const native = addon();
    const sockets = (${socketPair})(native, '${randomUUID()}');
    const watcher = native.${create}(sockets[0], () => {});
    native.setWatcher(watcher, true, false, ${keepAlive});
    globalThis.kept = [sockets, watcher];
    process.on('beforeExit', () => (process.exitCode = 7));
    require('node:worker_threads').parentPort.postMessage('watching');
  })`;
  return new Worker(script, { eval: true, execArgv: [] });
}

for (const create of ['createWatcher', 'createThreadWatcher']) {
  /** Watches until `onReady` gives true, and then releases the watcher from its own callback. */
  const watchUntil = (socket, [read, write], onReady) =>
    new Promise((resolve) => {
      const watcher = native[create](socket, () => {
        if (!onReady(watcher)) return;
        native.release(watcher);
        resolve();
      });
      native.setWatcher(watcher, read, write, true);
    });

  test(`${create}: calls again while bytes are left unread`, async (t) => {
    const [near, far] = connected(t);
    const [byte, seen] = [Buffer.alloc(1), []];
    native.socketSend(far, Buffer.of(1, 2, 3), []);
    await watchUntil(near, [true, false], () => {
      if (native.socketReceive(near, byte) === 1) seen.push(byte[0]);
      return seen.length === 3;
    });
    t.deepEqual(seen, [1, 2, 3]);
  });

  test(`${create}: makes no call once it watches for nothing`, async (t) => {
    const [near, far] = connected(t);
    let calls = 0;
    const watcher = native[create](near, () => {
      calls++;
      native.setWatcher(watcher, false, false, true);
    });
    native.setWatcher(watcher, false, true, true);
    while (calls === 0) await turn();
    // The other end is writable too, so these rounds give the first watcher its chances.
    let rounds = 0;
    await watchUntil(far, [false, true], () => ++rounds === 20);
    native.release(watcher);
    t.is(calls, 1);
  });

  test(`${create}: keeps its event loop alive only if asked to`, async (t) => {
    t.deepEqual(await once(watchingWorker(create, false), 'exit'), [7]);
    const worker = watchingWorker(create, true);
    await once(worker, 'message');
    const exited = once(worker, 'exit');
    await once(watchingWorker(create, false), 'exit');
    await worker.terminate();
    t.deepEqual(await exited, [1]);
  });
}
