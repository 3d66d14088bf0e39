import { timingSafeEqual } from 'node:crypto';
import net from 'node:net';
import { HawserError, type PeerLink } from '@hawser/core/provider';
import { describe, dial } from './dial.js';
import type { Inlet } from './inlet.js';
import { Listener } from './listener.js';
import type { Origin } from './network.js';
import { type Channel, proof, PROOF_BYTES } from './preamble.js';
import type { TcpSettings } from './settings.js';
import { destroyOnAbort, readExactly } from './sockets.js';

const LOOPBACK = '127.0.0.1';

export interface Terms {
  readonly link: PeerLink;
  /** Absent where the control link is a Unix socket. */
  readonly origin: Origin | undefined;
  readonly channels: readonly Channel[];
  readonly settings: TcpSettings;
  /** Gives up, and destroys the sockets that were made. */
  readonly signal: AbortSignal;
}

/** One side's part in making channels. The side that dialled the control link dials them too. */
export interface Meeting {
  /** Where this side listens, if not on the control link's port. */
  readonly port?: number;
  /** Gives a socket on which the dialler has proved the link's secret, and for data both ends. */
  open(channel: Channel, remotePort: number | undefined, inlet?: Inlet): Promise<net.Socket>;
}

export function dialChannels({ link, origin, settings, signal }: Terms): Meeting {
  return {
    async open(channel, remotePort, inlet) {
      const port = remotePort ?? origin?.place.port;
      if (port === undefined) throw new HawserError('HAWSER_PROTOCOL', 'The peer named no port.');
      const place = { host: origin?.place.host ?? LOOPBACK, port };
      // TLS takes over the reading of the socket beneath it.
      const raw = inlet && settings.tlsKey === undefined ? inlet.createSocket() : new net.Socket();
      const socket = await dial(raw.unref(), place, channel, settings, signal);
      destroyOnAbort(socket, signal);
      socket.write(proof(link.secret, channel, 'dial'));
      if (channel === 'watch') return socket;
      const answer = await readExactly(socket, PROOF_BYTES);
      if (timingSafeEqual(answer, proof(link.secret, channel, 'accept'))) return socket;
      throw new HawserError(
        'HAWSER_ACCESS_DENIED',
        `What answers at ${describe(place)} is not the peer. Forward that port to one process only.`,
      );
    },
  };
}

export async function acceptChannels(terms: Terms): Promise<Meeting> {
  const { link, origin, settings, signal } = terms;
  const shared = origin?.listener?.takesControl ? origin.listener : undefined;
  const listener = shared ?? new Listener(settings);
  const port = shared ? undefined : (await listener.bind(origin?.place.host ?? LOOPBACK, 0)).port;

  // The peer may dial as soon as it has our address, which can be before `open` is called here.
  const arrivals = new Map<Channel, Promise<net.Socket | undefined>>();
  for (const channel of terms.channels) {
    const arrival = new Promise<net.Socket | undefined>((resolve) => {
      signal.addEventListener('abort', () => resolve(undefined));
      listener.expect(proof(link.secret, channel, 'dial'), signal, (socket) => {
        destroyOnAbort(socket, signal);
        resolve(socket);
      });
    });
    arrivals.set(channel, arrival);
  }

  return {
    port,
    async open(channel, _remotePort, inlet) {
      const arrived = await arrivals.get(channel);
      if (arrived === undefined) throw signal.reason;
      const socket = inlet?.adopt(arrived) ?? arrived;
      destroyOnAbort(socket, signal);
      if (channel !== 'watch') socket.write(proof(link.secret, channel, 'accept'));
      return socket;
    },
  };
}
