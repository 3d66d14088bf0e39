import { violation } from '../errors.js';
import type { Endpoint } from '../provider/endpoint.js';
import type { Iface } from '../provider/iface.js';
import type { PeerLink } from '../provider/peer-link.js';
import { type FrameSocket, FrameType } from '../control/frames.js';
import { NO_BYTES, Packet } from './packets.js';
import type { ReplyArea } from './reply-area.js';

// The control link carries packets itself where no transport can. A packet's frame holds its word
// (u32), its type (u8) and three zero bytes, and then its bytes.

const HEAD_BYTES = 8;
const MAX_BACKLOG = 1 << 20;
/** No less than a socket's high-water mark, or no `drain` would follow a refusal. */
const LONG_BYTES = 64 << 10;
const DATA: readonly number[] = [
  Packet.message,
  Packet.envelope,
  Packet.put,
  Packet.get,
  Packet.atomic,
];

export const controlIface: Pick<Iface, 'capabilities' | 'cost'> = {
  capabilities: { packets: { maxBytes: 256 << 10 } },
  cost: { latency: 40, bandwidth: 1000 },
};

export function controlEndpoint(
  frames: FrameSocket,
  area: ReplyArea,
  onData?: () => void,
): Endpoint {
  return {
    send(type, word, bytes, prefix) {
      // After a refusal for lack of room, the same reply is put there again.
      const payload = type === Packet.reply && area.take(word, bytes) ? NO_BYTES : bytes;
      const long = payload.length >= LONG_BYTES;
      // A long packet that joined a backlog would be copied whole, so it waits for that to drain.
      if (frames.socket.backlog > (long ? LONG_BYTES : MAX_BACKLOG)) return false;
      if (DATA.includes(type)) onData?.();
      const head = Buffer.alloc(HEAD_BYTES);
      head.writeUInt32LE(word, 0);
      head[4] = type;
      const parts = prefix ? [head, prefix] : [head];
      if (long) frames.sendLong(FrameType.packet, parts, payload);
      else frames.send(FrameType.packet, [...parts, payload]);
      return true;
    },
    close() {
      // The socket is the connection's.
      area.close();
    },
  };
}

export function deliverControlPacket(channel: Pick<PeerLink, 'deliver'>, frame: Buffer): void {
  if (frame.length < HEAD_BYTES) throw violation('a packet with no header');
  channel.deliver(frame[4]!, frame.readUInt32LE(0), frame, HEAD_BYTES, frame.length - HEAD_BYTES);
}
