// A transport with nothing but small packets, which it often refuses.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { defineProvider, HawserError, tokens } from 'hawser/provider';

const HEAD_BYTES = 7;
const MAX_BYTES = 1000;

const endpoints = new Set();

class PostboxEndpoint {
  #link;
  #fault;
  #server;
  #socket;
  #accepted;
  #batch = [];
  #luck = 1;
  #due = false;
  #log = [];
  #timer;

  constructor(link, fault) {
    this.#link = link;
    this.#fault = fault;
    if (fault === 'shared-fate') endpoints.add(this);
    if (fault === 'idle-timer') this.#timer = setInterval(() => link.resume(), 5);
    if (link.dialled) return;
    this.address = { details: `\0postbox-${randomUUID()}` };
    this.#server = createServer().listen(this.address.details);
    this.#accepted = once(this.#server, 'connection');
  }

  async connect({ details }) {
    const socket = this.#link.dialled ? connect(details) : (await this.#accepted)[0];
    this.#socket = socket;
    this.#server?.close();
    let rest = Buffer.alloc(0);
    socket.on('data', (bytes) => (rest = this.#deliver(Buffer.concat([rest, bytes]))));
    socket.on('drain', () => this.#link.resume());
    if (this.#fault === 'idle-deaf') socket.setTimeout(100, () => socket.pause());
    // The control link reports a peer's death.
    socket.on('error', () => {});
  }

  send(type, word, payload, prefix = new Uint8Array(0)) {
    const length = prefix.length + payload.length;
    if (length > MAX_BYTES) throw new Error(`Core sent a packet of ${length} bytes.`);
    if (this.#socket.writableNeedDrain) return false;
    if (!this.#due) setImmediate(() => this.#post());
    this.#due = true;
    this.#luck = (this.#luck * 48_271) % 0x7fff_ffff;
    if (this.#luck % 16 === 0) return false;
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    head[0] = type;
    head.writeUInt32LE(this.#fault === 'short-word' ? word & 0x7fff_ffff : word, 1);
    head.writeUInt16LE(length, 5);
    const kept = this.#fault === 'kept-payload' ? payload : Buffer.from(payload);
    if (this.#fault === 'kept-packets') this.#log.push(kept);
    this.#batch.push(head, Buffer.from(prefix), kept);
    return true;
  }

  close() {
    clearInterval(this.#timer);
    endpoints.delete(this);
    for (const other of endpoints) other.#link.fail(new HawserError('HAWSER_PEER_LOST', 'Reset.'));
    this.#server?.close();
    if (this.#fault !== 'open-socket') this.#socket?.destroy();
  }

  #post() {
    this.#due = false;
    this.#socket.write(Buffer.concat(this.#batch.splice(0)));
    this.#link.resume();
  }

  /** Gives what is left of an incomplete packet. */
  #deliver(bytes) {
    let at = 0;
    while (at + HEAD_BYTES <= bytes.length) {
      const [start, length] = [at + HEAD_BYTES, bytes.readUInt16LE(at + 5)];
      if (start + length > bytes.length) break;
      this.#link.deliver(bytes[at], bytes.readUInt32LE(at + 1), bytes, start, length);
      // The bytes were only lent.
      bytes.fill(0xee, at, (at = start + length));
    }
    return bytes.subarray(at);
  }
}

/** Host memory that is handed out again once it is freed, though its views cannot be detached. */
function recycler() {
  const spare = new Map();
  return {
    name: 'host',
    allocate(byteLength) {
      const bytes = spare.get(byteLength)?.fill(0) ?? new Uint8Array(byteLength);
      spare.delete(byteLength);
      const openView = (offset, length) => bytes.subarray(offset, offset + length);
      const free = () => spare.set(byteLength, bytes);
      return { kind: 'host', byteLength, address: 0n, openView, closeView() {}, free };
    },
  };
}

export default defineProvider({
  name: 'postbox',
  settings: {
    fault: {
      type: 'choice',
      choices: [
        'none',
        'kept-payload',
        'short-word',
        'open-socket',
        'reused-memory',
        'kept-packets',
        'shared-fate',
        'idle-timer',
        'idle-deaf',
      ],
      default: 'none',
      help: 'A way to break the contract.',
    },
  },
  register(container, { fault }) {
    const iface = {
      capabilities: { packets: { maxBytes: MAX_BYTES } },
      cost: { latency: 20, bandwidth: 200 },
      createEndpoint: (link) => new PostboxEndpoint(link, fault),
    };
    const provider = { devices: () => [{ name: 'postbox' }], open: () => iface };
    container.register(tokens.provider, { useValue: provider });
    if (fault === 'reused-memory') container.register(tokens.memoryKind, { useValue: recycler() });
  },
});
