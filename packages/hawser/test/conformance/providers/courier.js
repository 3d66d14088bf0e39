// A transport with put, get and flush of its own, and no packets. Like a NIC, it has room for few
// operations, and a put is over well before it is visible.
import { randomUUID } from 'node:crypto';
import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises';
import { defineProvider, HawserError, tokens } from 'hawser/provider';

const ROOM = 24;
const CHUNK_BYTES = 256 << 10;
const LATE_MS = 4;

function* chunks(byteLength) {
  for (let at = 0; at < byteLength; at += CHUNK_BYTES) {
    yield [at, Math.min(CHUNK_BYTES, byteLength - at)];
  }
}

function touch(allocation, offset, length, use) {
  const view = allocation.openView(offset, length);
  try {
    return use(Buffer.from(view.buffer, view.byteOffset, length));
  } finally {
    allocation.closeView(view);
  }
}

const load = (allocation, at, length) =>
  touch(allocation, at, length, (bytes) => bytes.toString('base64'));
const store = (allocation, at, length, text) =>
  touch(allocation, at, length, (bytes) => bytes.write(text, 'base64'));

function createEndpoint(link, registered, fault) {
  const travelling = new Set();
  const unread = new Set();
  let pending = 0;
  let puts = 0;
  const run = (work) => (pending++, work.finally(() => pending--));

  function request(name, details) {
    const giveUp = () => link.fail(new HawserError('HAWSER_PEER_LOST', 'The peer is too slow.'));
    const timer = fault === 'impatient' ? setTimeout(giveUp, 300) : undefined;
    return link.request(name, details).finally(() => clearTimeout(timer));
  }

  link.handle('store', ({ id, at, length, text }) => {
    store(registered.get(id), at, length, text);
  });
  link.handle('load', ({ id, at, length }) => ({ details: load(registered.get(id), at, length) }));

  function dispatch({ id }, source, { sourceOffset, targetOffset, pieceBytes }) {
    const start = fault === 'lost-offset' ? 0 : targetOffset;
    const parts = [...chunks(pieceBytes)].map(([at, length]) => {
      return { id, at: start + at, length, text: load(source, sourceOffset + at, length) };
    });
    // Every other put is slower, so that puts overtake each other.
    const held = fault === 'early-flush' || (fault === 'overtaking' && pieceBytes > 8);
    const landed = sleep(held ? 200 : LATE_MS * (1 + (puts % 2)))
      .then(() => Promise.all(parts.map((part) => request('store', part))))
      .catch((cause) => link.fail(new HawserError('HAWSER_PEER_LOST', cause.message, { cause })))
      .finally(() => travelling.delete(landed));
    travelling.add(landed);
  }

  async function fetch(target, { id }, { sourceOffset, targetOffset, pieceBytes }) {
    for (const [at, length] of chunks(pieceBytes)) {
      const { details: text } = await request('load', { id, at: sourceOffset + at, length });
      store(target, targetOffset + at, length, text);
    }
  }

  return {
    put(key, source, plan) {
      if (pending >= ROOM) return 'later';
      if (fault === 'early-done') {
        const read = turn().then(() => dispatch(key, source, plan));
        unread.add(read);
        return 'done';
      }
      if (puts++ % 3 !== 0) return run(turn().then(() => dispatch(key, source, plan)));
      dispatch(key, source, plan);
      return 'done';
    },
    get: (target, key, plan) => (pending >= ROOM ? 'later' : run(fetch(target, key, plan))),
    async flush() {
      await Promise.all(unread);
      if (fault !== 'early-flush' && fault !== 'overtaking') await Promise.all(travelling);
    },
    close() {},
  };
}

export default defineProvider({
  name: 'courier',
  settings: {
    fault: {
      type: 'choice',
      choices: [
        'none',
        'early-flush',
        'early-done',
        'lost-offset',
        'overtaking',
        'kept-keys',
        'impatient',
      ],
      default: 'none',
      help: 'A way to break the contract.',
    },
  },
  register(container, { fault }) {
    const registered = new Map();
    const iface = {
      capabilities: { transfers: { local: ['host'] } },
      cost: { latency: 2, bandwidth: 10_000 },
      domain: {
        kinds: ['host'],
        pack(allocation) {
          const id = randomUUID();
          registered.set(id, allocation);
          return { details: id, release: () => registered.delete(id) };
        },
        unpack({ details }) {
          if (fault === 'kept-keys') registered.set(randomUUID(), Buffer.alloc(1 << 20));
          return { id: details, release() {} };
        },
      },
      createEndpoint: (link) => createEndpoint(link, registered, fault),
    };
    const provider = { devices: () => [{ name: 'courier' }], open: () => iface };
    container.register(tokens.provider, { useValue: provider });
  },
});
