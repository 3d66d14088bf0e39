// Holds back the packets that reach one side of a connection, as if its thread were busy.
import { Peer } from '../../../core/dist/api/peer.js';

export const channelsOf = (peer) => Peer.connectionOf(peer).channels;

/**
 * Lets `passes` more packets through, on one transport or on all. `reached` resolves when the first is
 * held, and `resume` delivers what was held.
 */
export function stall(t, peer, { passes = 0, transport } = {}) {
  const channels = channelsOf(peer).all.filter(({ name }) => name === (transport ?? name));
  const held = [];
  let onHeld;
  const reached = new Promise((resolve) => (onHeld = resolve));
  for (const channel of channels) {
    const deliver = channel.deliver.bind(channel);
    channel.land = () => undefined;
    channel.deliver = (type, word, bytes, offset, length) => {
      if (passes-- > 0) return deliver(type, word, bytes, offset, length);
      const copy = Buffer.from(bytes.subarray(offset, offset + length));
      held.push(() => deliver(type, word, copy, 0, length));
      onHeld();
    };
  }
  function resume() {
    for (const channel of channels) {
      delete channel.deliver;
      delete channel.land;
    }
    for (const deliver of held.splice(0)) deliver();
  }
  t.teardown(resume);
  return { reached, resume };
}
