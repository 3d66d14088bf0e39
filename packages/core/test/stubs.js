// Stand-ins for the control link and for a transport, so that core's floors run with no socket.
import { Channel } from '../dist/channel/channel.js';
import { Channels } from '../dist/channel/channels.js';
import { Packet } from '../dist/channel/packets.js';
import { HawserError } from '../dist/errors.js';
import { Books, PeerLedgers } from '../dist/observe/ledgers.js';
import { Deferred } from '../dist/progress/waiting.js';
import { Copier } from '../dist/transfer/copier.js';
import { Mover } from '../dist/transfer/mover.js';

export { setImmediate as turn } from 'node:timers/promises';

export const PACKET_BYTES = 256;
export const code = (name) => ({ code: `HAWSER_${name}` });
export const failure = (name) => new HawserError(`HAWSER_${name}`, 'So the test has it.');

const nothing = () => {};
const typeNames = Object.fromEntries(Object.entries(Packet).map(([name, type]) => [type, name]));

/** Follows a promise. `state` is `pending`, `resolved`, or the error's code without its prefix. */
export function watch(promise) {
  const watched = { state: 'pending', value: undefined };
  promise.then(
    (value) => Object.assign(watched, { state: 'resolved', value }),
    (error) => (watched.state = error.code?.replace('HAWSER_', '') ?? String(error)),
  );
  return watched;
}

/** Keeps what it is sent, while it has room for more packets. */
export class StubEndpoint {
  room = Infinity;
  packets = [];
  closedBy = undefined;

  send(type, word, payload, prefix, lent) {
    if (this.room === 0) return false;
    this.room--;
    const bytes = Buffer.concat(prefix ? [prefix, payload] : [payload]);
    this.packets.push({ type: typeNames[type], word, bytes, lent: lent === true });
    return true;
  }

  close(reason) {
    this.closedBy = reason;
  }

  /** Removes and gives what has been sent. */
  take() {
    return this.packets.splice(0);
  }

  /** The same, as types and words. */
  takeHeads() {
    return this.take().map(({ type, word }) => `${type} ${word}`);
  }
}

export function deliver(channel, { type, word, bytes = Buffer.alloc(0) }) {
  channel.deliver(Packet[type], word, bytes, 0, bytes.length);
}

export function stubLink({ features = [], strict = false, rules = [], core = {} } = {}) {
  const link = {
    error: undefined,
    locality: 'local',
    proven: { secret: Buffer.alloc(1), frames: {} },
    frames: {},
    ledgers: new PeerLedgers(new Books()),
    label: { text: 'a stub', about: (error) => error },
    /** The requests that it has made, each with its `answer`, and the downgrades reported. */
    requests: [],
    downgraded: [],
    graces: 0,
    has: (feature) => features.includes(feature),
    check() {
      if (link.error !== undefined) throw link.error;
    },
    fail: (error) => (link.error ??= error),
    startGrace: () => (link.graces++, () => link.graces--),
    unpark: nothing,
    handlers: {},
    calls: {
      handle: (name, handler) => (link.handlers[name] = handler),
      request(name, details) {
        const { promise, resolve } = new Deferred();
        link.requests.push({ name, details, answer: resolve });
        return promise;
      },
    },
    services: {
      config: { rules, core },
      engine: { doorbells: new Map(), expect: nothing, stir: nothing, keepSpinning: nothing },
      watches: { touch: nothing },
      memories: { hasMet: () => true },
      mover: new Mover(new Copier(undefined)),
      downgrades: {
        report(_, transport) {
          if (strict) throw failure('UNREACHABLE');
          link.downgraded.push(transport);
        },
      },
    },
  };
  return link;
}

/** Opened channels, one for each name. The first is the fastest, and so the main one. */
export function stubChannels(link, names = ['stub'], { window = Infinity, messages } = {}) {
  const channels = new Channels(link, messages, link.fail);
  const made = names.map((name, rank) => {
    const channel = new Channel(channels, name, {
      capabilities: { packets: { maxBytes: PACKET_BYTES } },
      cost: { latency: 1 + rank, bandwidth: 1000 },
      thresholds: () => ({ maxMedium: 4 * PACKET_BYTES }),
    });
    channel.use(new StubEndpoint());
    return channel;
  });
  channels.all = [...made, channels.control];
  channels.peerWindow = window;
  channels.open();
  return channels;
}

/** Device memory whose copies end only when the test says so. */
export function stubDevice() {
  const copies = [];
  const device = {
    sort: 'device',
    kind: 'stub',
    /** How many operations hold it. */
    users: 0,
    enter: () => device.users++,
    leave: () => device.users--,
    finishCopies: () => copies.splice(0).forEach(({ resolve }) => resolve()),
    mover: {
      move(target, source, plan, guard) {
        copies.push(new Deferred());
        return guard.borrow(copies.at(-1).promise);
      },
    },
  };
  return device;
}
