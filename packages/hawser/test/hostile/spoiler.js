// Makes a real context misbehave, by spoiling one of the things that it sends.
import { decodeAddress } from '../../../core/dist/control/credentials.js';
import { FrameSocket } from '../../../core/dist/control/frames.js';
import { Channel } from '../../../core/dist/channel/channel.js';
import { graft, mangle } from '../../../core/test/fuzzing.js';

const byIncarnation = new Map();
const byLink = new WeakMap();

export class Spoiler {
  /** How many control messages and packets it has sent. */
  sent = 0;
  spoiled = false;

  constructor(context, { turn, field, bytes, type, word }) {
    Object.assign(this, { turn, field, bytes, type, word });
    this.id = decodeAddress(context.address).incarnation;
    byIncarnation.set(this.id, this);
  }

  message(value) {
    if (this.sent++ !== this.turn) return value;
    this.spoiled = true;
    return graft(JSON.parse(JSON.stringify(value)), this.field) ?? null;
  }

  packet(send, type, word, payload, prefix, lent) {
    const due = this.sent === this.turn;
    let taken;
    if (due) {
      const whole = Buffer.concat(prefix ? [prefix, payload] : [payload]);
      // Every field lies at the start.
      const spoiled = Buffer.concat([
        mangle(whole.subarray(0, 32), this.bytes),
        whole.subarray(32),
      ]);
      const header = this.type !== undefined || this.word !== undefined;
      taken = send(this.type ?? type, this.word ?? word, header ? whole : spoiled);
    } else {
      taken = send(type, word, payload, prefix, lent);
    }
    if (taken) this.sent++;
    this.spoiled ||= due && taken;
    return taken;
  }
}

const { sendJson } = FrameSocket.prototype;
FrameSocket.prototype.sendJson = function (type, value, descriptors) {
  if (value.hawser !== undefined) byLink.set(this, byIncarnation.get(value.incarnation));
  const spoiler = byLink.get(this);
  sendJson.call(this, type, spoiler ? spoiler.message(value) : value, descriptors);
};

const { use } = Channel.prototype;
Channel.prototype.use = function (endpoint) {
  const spoiler = byIncarnation.get(this.owner.link.services.incarnation);
  const send = endpoint.send?.bind(endpoint);
  if (spoiler && send) endpoint.send = (...packet) => spoiler.packet(send, ...packet);
  use.call(this, endpoint);
};
