import type { Guard } from '../progress/cancellation.js';
import { Deferred } from '../progress/waiting.js';
import type { ViewPlace } from '../memory/places.js';
import { encodeEnvelope, type Envelope } from './envelope.js';
import type { Lane } from '../channel/packet-queue.js';
import { Packet } from '../channel/packets.js';

/** Writes a message's envelope and inline bytes. Rejects only if none of it went, or the peer is gone. */
export function writeMessage(
  lane: Lane,
  packetBytes: number,
  tag: number,
  envelope: Envelope | undefined,
  inline: ViewPlace,
  guard: Guard,
  onSent: () => void,
): Promise<void> {
  const written = new Deferred();
  let rest: Uint8Array | undefined;
  let borrowed = true;

  const advance = (): boolean => {
    if (rest === undefined) {
      guard.check();
      const bytes = inline.whole();
      if (envelope === undefined) return lane.send(Packet.message, tag, bytes);
      if (!lane.send(Packet.envelope, tag, encodeEnvelope(envelope))) return false;
      rest = bytes;
    }
    while (rest.length > 0 && lane.send(Packet.fragment, 0, rest.subarray(0, packetBytes))) {
      rest = rest.subarray(packetBytes);
    }
    // A message that has begun must be finished, whatever becomes of the caller's buffer.
    if (borrowed && rest.length > 0) rest = new Uint8Array(rest);
    borrowed = false;
    return rest.length === 0;
  };

  lane.write((error) => {
    try {
      if (error !== undefined) throw error;
      if (!advance()) return false;
      onSent();
      written.resolve();
    } catch (failure) {
      written.reject(failure);
    }
    return true;
  });
  return written.promise;
}
